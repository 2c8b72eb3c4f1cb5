package dev.siphash.http;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Holds the reply to one call, verifies it, and only then lets the application's handler see any of it. */
final class VerifyingHandler<T> implements BodyHandler<T> {
    private final SignedCall call;
    private final BodyHandler<T> application;
    private final boolean followsRedirects;

    private volatile @Nullable IOException refusal;
    private volatile @Nullable SignedCall next;

    VerifyingHandler(SignedCall call, BodyHandler<T> application, boolean followsRedirects) {
        this.call = call;
        this.application = application;
        this.followsRedirects = followsRedirects;
    }

    /** Why the reply was refused. The JDK would wrap this, or report the cancellation in its place. */
    Optional<IOException> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** The call that follows a verified redirect, whose own reply the application is not shown. */
    @Nullable
    SignedCall next() {
        return next;
    }

    @Override
    public BodySubscriber<T> apply(ResponseInfo head) {
        return call.needsProof() ? new Holder(head) : application.apply(head);
    }

    private final class Holder implements BodySubscriber<T> {
        private final ResponseInfo head;
        private final CompletableFuture<T> result = new CompletableFuture<>();
        /** A copy: a piece of one byte can keep a whole network buffer alive, which no limit would count. */
        private byte[] bytes = Protocol.NO_BODY;

        private int length;
        private Flow.@Nullable Subscription network;

        Holder(ResponseInfo head) {
            this.head = head;
        }

        @Override
        public CompletionStage<T> getBody() {
            return result;
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            network = subscription;
            try {
                call.checkHead(head.statusCode(), head.headers());
                subscription.request(Long.MAX_VALUE);
            } catch (UnverifiedReplyException e) {
                refuse(e);
                subscription.cancel();
            }
        }

        @Override
        public void onNext(List<ByteBuffer> more) {
            try {
                for (ByteBuffer piece : more) {
                    int size = piece.remaining();
                    call.checkLength(head.statusCode(), (long) length + size);
                    if (size > bytes.length - length) {
                        bytes = Arrays.copyOf(bytes, Math.max(length + size, length + length / 2));
                    }
                    piece.get(bytes, length, size);
                    length += size;
                }
            } catch (UnverifiedReplyException e) {
                refuse(e);
                requireNonNull(network).cancel();
            }
        }

        @Override
        public void onError(Throwable failure) {
            result.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            if (result.isDone()) {
                return;
            }
            if (length < bytes.length) {
                bytes = Arrays.copyOf(bytes, length);
            }
            try {
                call.verify(head.statusCode(), head.headers(), bytes);
                deliver(ByteBuffer.wrap(bytes));
            } catch (UnverifiedReplyException e) {
                refuse(e);
            } catch (RuntimeException | Error e) {
                // Otherwise a handler that throws would leave its caller waiting.
                result.completeExceptionally(e);
            }
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to result.
        private void deliver(ByteBuffer body) {
            if (followsRedirects) {
                next = call.redirect(head.statusCode(), head.headers()).orElse(null);
            }
            if (next != null) {
                result.complete(null);
                return;
            }
            BodySubscriber<T> subscriber = application.apply(head);
            subscriber.onSubscribe(new Delivery(subscriber, body));
            subscriber.getBody().whenComplete((value, failure) -> {
                if (failure == null) {
                    result.complete(value);
                } else {
                    result.completeExceptionally(failure);
                }
            });
        }

        private void refuse(UnverifiedReplyException e) {
            refusal = e;
            result.completeExceptionally(e);
        }
    }

    /** Gives the whole body on the first request for any of it. */
    private record Delivery(BodySubscriber<?> subscriber, ByteBuffer body, AtomicBoolean isOver)
            implements Flow.Subscription {
        Delivery(BodySubscriber<?> subscriber, ByteBuffer body) {
            this(subscriber, body, new AtomicBoolean());
        }

        @Override
        public void request(long count) {
            if (!isOver.getAndSet(true)) {
                if (body.hasRemaining()) {
                    subscriber.onNext(List.of(body));
                }
                subscriber.onComplete();
            }
        }

        @Override
        public void cancel() {
            isOver.set(true);
        }
    }
}
