package dev.siphash.http;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Takes in the reply to one call, and gives its body up only once it is verified. */
final class ReplyHolder implements BodyHandler<Void> {
    private final SignedCall call;
    private final Pieces pieces = new Pieces();

    /** Only while it is all that has come. */
    private byte @Nullable [] verified;

    private volatile @Nullable UnverifiedReplyException refusal;

    ReplyHolder(SignedCall call) {
        this.call = call;
    }

    @Override
    public BodySubscriber<Void> apply(ResponseInfo head) {
        List<String> declaredLength = head.headers().allValues("content-length");
        try {
            SignedCall.requireProof(head.statusCode(), head.headers());
        } catch (UnverifiedReplyException e) {
            refusal = e;
            // Hanging up may cost other calls their connection, so a body that has an end is read, within the limit.
            if (declaredLength.isEmpty()) {
                return new Refusing(e);
            }
        }
        // For any subscriber but its own the JDK wakes another thread, which costs more than all the hashing.
        return BodySubscribers.ofByteArrayConsumer(piece -> {
            byte[] more = piece.orElse(Protocol.NO_BODY);
            // Empty pieces escape the limit, so they must not cause another pass over the body.
            if (more.length > 0) {
                append(head.statusCode(), more);
                // As text, which cannot be malformed. A length that is written oddly only makes the check come later.
                if (declaredLength.contains(Integer.toString(pieces.length()))) {
                    verifyEarly(head);
                }
            }
        });
    }

    /** Why the reply was cut short. The JDK would wrap this, or report the cancellation in its place. */
    Optional<IOException> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** For when the whole reply has come. The JDK asks no handler about a proxy's refusal to open a tunnel. */
    byte[] verify(int status, HttpHeaders headers) throws UnverifiedReplyException {
        if (refusal != null) {
            throw refusal;
        }
        return verified != null ? verified : call.verify(status, headers, pieces.whole());
    }

    /**
     * Freeing the connection wakes the JDK's selector thread. Work that is left until after that lets it fall asleep
     * before the next call, and waking it again costs several times as much as the work.
     */
    private void verifyEarly(ResponseInfo head) {
        try {
            verified = verify(head.statusCode(), head.headers());
        } catch (UnverifiedReplyException e) {
            refusal = e;
        }
    }

    private void append(int status, byte[] more) {
        verified = null;
        try {
            call.checkLength(status, (long) pieces.length() + more.length);
        } catch (UnverifiedReplyException e) {
            refusal = requireNonNullElse(refusal, e);
            throw new UncheckedIOException(e); // The JDK then cancels the exchange.
        }
        pieces.add(more);
    }

    /** Hangs up without waiting for a body, which may never come. */
    private record Refusing(UnverifiedReplyException reason) implements BodySubscriber<Void> {
        @Override
        public CompletionStage<Void> getBody() {
            return CompletableFuture.failedFuture(reason);
        }

        @Override
        public void onSubscribe(Flow.Subscription network) {
            network.cancel();
        }

        @Override
        public void onNext(List<ByteBuffer> unwanted) {}

        @Override
        public void onError(Throwable unwanted) {}

        @Override
        public void onComplete() {}
    }
}
