package dev.siphash.grpc;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RequestAuth;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;

/** The server's side of a call whose header has verified: signs the replies and the status. */
final class ProtectedCall<Q, R> extends ForwardingServerCall<Q, R> {
    private final ServerCall<byte[], byte[]> wire;
    private final MethodDescriptor<Q, R> method;
    private final Exchange exchange;

    // A refusal closes the call from the listener's thread, perhaps while the service is sending from another.
    private final Object sending = new Object();
    private long replies;
    private boolean closed;
    private volatile boolean refused;

    private ProtectedCall(ServerCall<byte[], byte[]> wire, MethodDescriptor<Q, R> method, Exchange exchange) {
        this.wire = wire;
        this.method = method;
        this.exchange = exchange;
    }

    /** The same method, taking and giving frames. */
    static <Q, R> ServerMethodDefinition<byte[], byte[]> guard(
            ServerMethodDefinition<Q, R> original, RequestAuth auth) {
        MethodDescriptor<Q, R> method = original.getMethodDescriptor();
        String target = Protocol.target(method);
        return ServerMethodDefinition.create(
                method.toBuilder(Bytes.MARSHALLER, Bytes.MARSHALLER).build(), (wire, headers) -> {
                    Exchange exchange;
                    try {
                        exchange = Protocol.verifyCall(auth, target, headers);
                    } catch (RefusedException e) {
                        wire.close(refusal("the call", e), new Metadata());
                        return new Listener<>() {};
                    }
                    ProtectedCall<Q, R> call = new ProtectedCall<>(wire, method, exchange);
                    return RequestListener.start(
                            call, exchange, original.getServerCallHandler().startCall(call, headers));
                });
    }

    static Status refusal(String what, RefusedException cause) {
        Status code =
                cause.reason() == RefusedException.Reason.UNAVAILABLE ? Status.UNAVAILABLE : Status.UNAUTHENTICATED;
        return code.withDescription("The server refused " + what + ": " + cause.reason())
                .withCause(cause);
    }

    @Override
    @SuppressWarnings("unchecked") // Every method that names a message's type is overridden.
    protected ServerCall<Q, R> delegate() {
        return (ServerCall<Q, R>) wire;
    }

    @Override
    public MethodDescriptor<Q, R> getMethodDescriptor() {
        return method;
    }

    @Override
    public void request(int messages) {
        // Leaves room for the listener's own request, since the in-process transport adds them up in an int.
        wire.request(Math.min(messages, Integer.MAX_VALUE - 1));
    }

    @Override
    public void sendHeaders(Metadata headers) {
        synchronized (sending) {
            if (!refused) {
                wire.sendHeaders(headers);
            }
        }
    }

    @Override
    public void sendMessage(R reply) {
        byte[] payload = Bytes.drain(method.streamResponse(reply));
        synchronized (sending) {
            if (!refused) {
                replies++;
                wire.sendMessage(exchange.seal(payload));
            }
        }
    }

    @Override
    public void close(Status status, Metadata trailers) {
        synchronized (sending) {
            if (refused) {
                return;
            }
            closed = true;
        }
        signAndClose(status, trailers);
    }

    @Override
    public boolean isCancelled() {
        return refused || wire.isCancelled();
    }

    /** Ends the call, unless the service has. What the service sends afterwards is dropped, as after a cancellation. */
    void refuse(Status status) {
        synchronized (sending) {
            if (closed) {
                return;
            }
            closed = true;
            refused = true;
        }
        signAndClose(status, new Metadata());
    }

    boolean wasRefused() {
        return refused;
    }

    private void signAndClose(Status status, Metadata trailers) {
        Protocol.signStatus(exchange, status, replies, trailers);
        wire.close(status, trailers);
    }
}
