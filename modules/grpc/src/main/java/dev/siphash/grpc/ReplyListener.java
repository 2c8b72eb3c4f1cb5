package dev.siphash.grpc;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.RefusedException;
import io.grpc.ClientCall;
import io.grpc.ForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import org.jspecify.annotations.Nullable;

/** Verifies the replies and the status of a call before the user's listener is given them. */
final class ReplyListener<R> extends ForwardingClientCallListener<byte[]> {
    private final ClientCall.Listener<R> user;
    private final MethodDescriptor<?, R> method;
    private final Attempts attempts;

    /** Of the attempt that gRPC has committed to. */
    private @Nullable Exchange exchange;

    private long replies;
    private @Nullable Status refusal;

    ReplyListener(ClientCall.Listener<R> user, MethodDescriptor<?, R> method, Attempts attempts) {
        this.user = user;
        this.method = method;
        this.attempts = attempts;
    }

    @Override
    @SuppressWarnings("unchecked") // Every method that names a message's type is overridden.
    protected ClientCall.Listener<byte[]> delegate() {
        return (ClientCall.Listener<byte[]>) user;
    }

    @Override
    public void onHeaders(Metadata headers) {
        exchange = attempts.takeReceiver(headers);
        user.onHeaders(headers);
    }

    @Override
    public void onMessage(byte[] frame) {
        user.onMessage(method.parseResponse(Bytes.MARSHALLER.stream(open(frame))));
    }

    /** gRPC cancels a call whose listener throws. To cancel it here would race with a thread that is sending. */
    private byte[] open(byte[] frame) {
        if (refusal != null) {
            throw refusal.asRuntimeException();
        }
        if (exchange == null) {
            refusal = unsigned("a reply");
            throw refusal.asRuntimeException();
        }
        try {
            byte[] reply = exchange.open(frame);
            replies++;
            return reply;
        } catch (RefusedException e) {
            refusal = refused("a reply", e);
            throw refusal.asRuntimeException();
        }
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
        Exchange receiver = attempts.takeReceiver(trailers);
        Status failure = refusal != null ? refusal : check(exchange != null ? exchange : receiver, status, trailers);
        if (failure == null) {
            user.onClose(status, trailers);
        } else {
            user.onClose(failure, new Metadata());
        }
    }

    /** Why the status must not be passed on, or null if it may be. */
    private @Nullable Status check(@Nullable Exchange answered, Status status, Metadata trailers) {
        if (answered != null && Protocol.hasProof(trailers)) {
            try {
                Protocol.verifyStatus(answered, status, replies, trailers);
                return null;
            } catch (RefusedException e) {
                return refused("the status " + status.getCode(), e);
            }
        }
        RuntimeException signingFailure = attempts.signingFailure();
        if (answered == null && signingFailure != null) {
            return Status.UNAUTHENTICATED
                    .withDescription("The client could not sign the call")
                    .withCause(signingFailure);
        }
        return onlyServicesGive(status.getCode()) ? unsigned("the status " + status.getCode()) : null;
    }

    /** The codes that no transport makes, and on which a caller acts as the service's own word. */
    private static boolean onlyServicesGive(Status.Code code) {
        return switch (code) {
            case OK,
                    INVALID_ARGUMENT,
                    NOT_FOUND,
                    ALREADY_EXISTS,
                    FAILED_PRECONDITION,
                    ABORTED,
                    OUT_OF_RANGE,
                    DATA_LOSS -> true;
            default -> false;
        };
    }

    private static Status refused(String what, RefusedException cause) {
        return Status.UNAUTHENTICATED
                .withDescription("The client refused " + what + ": " + cause.reason())
                .withCause(cause);
    }

    private static Status unsigned(String what) {
        return Status.UNAUTHENTICATED.withDescription(
                "The client refused " + what + ": it was not signed by a service under GrpcAuth.protect");
    }
}
