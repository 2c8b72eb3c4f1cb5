package dev.siphash.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.grpc.testing.protobuf.SimpleResponse;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** What a client saw of one call. */
class Replies implements StreamObserver<SimpleResponse> {
    private final BlockingQueue<String> texts = new LinkedBlockingQueue<>();
    private final CompletableFuture<Status> status = new CompletableFuture<>();
    volatile Metadata trailers;

    @Override
    public void onNext(SimpleResponse reply) {
        texts.add(reply.getResponseMessage());
    }

    @Override
    public void onError(Throwable cause) {
        trailers = Status.trailersFromThrowable(cause);
        status.complete(Status.fromThrowable(cause));
    }

    @Override
    public void onCompleted() {
        status.complete(Status.OK);
    }

    String next() throws InterruptedException {
        return texts.poll(30, SECONDS);
    }

    Status status() {
        return status.orTimeout(30, SECONDS).join();
    }

    /** Waits for the end, and gives the replies not yet taken. */
    List<String> endingIn(Status.Code expected) {
        assertEquals(expected, status().getCode(), status().toString());
        return List.copyOf(texts);
    }
}
