package dev.siphash.grpc;

import dev.siphash.auth.RequestAuth;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ForwardingClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import java.io.InputStream;
import java.util.function.Supplier;

/** The client's side of a call: turns requests into frames. */
final class SignedCall<Q, R> extends ForwardingClientCall<Q, R> {
    /** gRPC keeps a request for later attempts, and each needs a frame of its own. So it is given a maker of frames. */
    private static final MethodDescriptor.Marshaller<Supplier<InputStream>> FRAMES =
            new MethodDescriptor.Marshaller<>() {
                @Override
                public InputStream stream(Supplier<InputStream> frames) {
                    return frames.get();
                }

                @Override
                public Supplier<InputStream> parse(InputStream stream) {
                    throw new UnsupportedOperationException("A client parses no requests");
                }
            };

    private final MethodDescriptor<Q, R> method;
    private final Attempts attempts;
    private final ClientCall<Supplier<InputStream>, byte[]> wire;

    SignedCall(RequestAuth auth, MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
        this.method = method;
        attempts = new Attempts(auth, Protocol.target(method));
        wire = next.newCall(
                method.toBuilder(FRAMES, Bytes.MARSHALLER).build(), options.withStreamTracerFactory(attempts));
    }

    @Override
    @SuppressWarnings("unchecked") // Every method that names a message's type is overridden.
    protected ClientCall<Q, R> delegate() {
        return (ClientCall<Q, R>) wire;
    }

    @Override
    public void start(Listener<R> listener, Metadata headers) {
        wire.start(new ReplyListener<>(listener, method, attempts), headers);
    }

    @Override
    public void sendMessage(Q request) {
        mark(Protocol.MORE);
        wire.sendMessage(() -> new RequestFrame(attempts, Bytes.drain(method.streamRequest(request))));
    }

    @Override
    public void halfClose() {
        mark(Protocol.END);
        wire.halfClose();
    }

    private void mark(byte[] marker) {
        if (Protocol.streamsRequests(method)) {
            wire.sendMessage(() -> new RequestFrame(attempts, marker));
        }
    }
}
