package dev.siphash.http;

import java.net.http.HttpRequest;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** Collects what a request's publisher gives. The JDK's own publishers give it all at once, on the caller's thread. */
final class WholeBody implements Flow.Subscriber<ByteBuffer> {
    private final Pieces pieces = new Pieces();
    private final CompletableFuture<byte[]> whole = new CompletableFuture<>();

    private WholeBody() {}

    static CompletableFuture<byte[]> of(HttpRequest request) {
        WholeBody body = new WholeBody();
        request.bodyPublisher().ifPresentOrElse(publisher -> publisher.subscribe(body), body::onComplete);
        return body.whole;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(ByteBuffer piece) {
        byte[] bytes = new byte[piece.remaining()];
        piece.get(bytes);
        pieces.add(bytes);
    }

    @Override
    public void onError(Throwable failure) {
        whole.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        whole.complete(pieces.whole());
    }
}
