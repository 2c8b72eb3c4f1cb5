package dev.siphash.http;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** Collects what a request's publisher gives. The JDK's own publishers give it all at once, on the caller's thread. */
final class WholeBody implements Flow.Subscriber<ByteBuffer> {
    private final BodySubscriber<byte[]> bytes = BodySubscribers.ofByteArray();

    private WholeBody() {}

    static CompletableFuture<byte[]> of(HttpRequest request) {
        WholeBody body = new WholeBody();
        request.bodyPublisher().ifPresentOrElse(publisher -> publisher.subscribe(body), body::onComplete);
        return body.bytes.getBody().toCompletableFuture();
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        bytes.onSubscribe(subscription);
    }

    @Override
    public void onNext(ByteBuffer piece) {
        if (piece.hasRemaining()) {
            bytes.onNext(List.of(piece));
        }
    }

    @Override
    public void onError(Throwable failure) {
        bytes.onError(failure);
    }

    @Override
    public void onComplete() {
        bytes.onComplete();
    }
}
