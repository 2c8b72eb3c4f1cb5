package dev.siphash.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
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

/** Takes in the reply to one call, and shows it to the application's handler only once it is verified. */
final class ReplyHolder<T> implements BodyHandler<Void> {
    private final SignedCall call;
    private final BodyHandler<T> handler;
    private final Pieces pieces = new Pieces();

    private @Nullable ResponseInfo head;
    private @Nullable String proof;
    private @Nullable CompletableFuture<T> delivered;
    private volatile @Nullable UnverifiedReplyException refusal;

    ReplyHolder(SignedCall call, BodyHandler<T> handler) {
        this.call = call;
        this.handler = handler;
    }

    @Override
    public BodySubscriber<Void> apply(ResponseInfo info) {
        head = info;
        List<String> declaredLength = info.headers().allValues("content-length");
        try {
            proof = SignedCall.proofIn(info.statusCode(), info.headers());
        } catch (UnverifiedReplyException e) {
            refusal = e;
            // Hanging up may cost other calls their connection, so a body that has an end is read, within the limit.
            if (declaredLength.isEmpty()) {
                return new Refusing(e);
            }
        }
        // For any subscriber but its own the JDK wakes another thread, which costs more than all the hashing.
        return BodySubscribers.ofByteArrayConsumer(piece -> piece.ifPresent(more -> {
            append(info.statusCode(), more);
            boolean isWhole = declaredLength.contains(Integer.toString(pieces.length()));
            if (isWhole && !SignedCall.isRedirect(info.statusCode())) {
                deliverEarly();
            }
        }));
    }

    /** Why the reply was cut short. The JDK would wrap this, or report the cancellation in its place. */
    Optional<IOException> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** The JDK asks no handler about a proxy's refusal to open a tunnel. */
    void requireTaken(HttpResponse<Void> reply) throws UnverifiedReplyException {
        if (head == null) {
            throw SignedCall.unsigned(reply.statusCode(), reply.headers());
        }
    }

    /** The call that the reply redirects to, if any. For when the whole reply has come. */
    Optional<SignedCall> redirect() throws UnverifiedReplyException {
        ResponseInfo info = requireNonNull(head);
        if (!SignedCall.isRedirect(info.statusCode())) {
            return Optional.empty();
        }
        verify(info);
        return call.redirect(info.statusCode(), info.headers());
    }

    /** What the handler makes of the reply, which it sees only once. For when the whole reply has come. */
    CompletableFuture<T> deliver() throws UnverifiedReplyException {
        if (delivered == null) {
            ResponseInfo info = requireNonNull(head);
            delivered = handOver(info, verify(info));
        }
        return delivered;
    }

    /**
     * Freeing the connection wakes the JDK's selector thread. Work that is left until after that lets it fall asleep
     * before the next call, and waking it again costs several times as much as the work.
     */
    private void deliverEarly() {
        try {
            delivered = deliver();
        } catch (UnverifiedReplyException e) {
            refusal = e;
        }
    }

    private byte[] verify(ResponseInfo info) throws UnverifiedReplyException {
        if (refusal != null) {
            throw refusal;
        }
        byte[] body = pieces.whole();
        call.verify(requireNonNull(proof), info.statusCode(), info.headers(), body);
        return body;
    }

    private CompletableFuture<T> handOver(ResponseInfo info, byte[] body) {
        try {
            BodySubscriber<T> subscriber = handler.apply(info);
            OneItem.offer(subscriber, body.length == 0 ? null : List.of(ByteBuffer.wrap(body)));
            return subscriber.getBody().toCompletableFuture();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private void append(int status, byte[] more) {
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
