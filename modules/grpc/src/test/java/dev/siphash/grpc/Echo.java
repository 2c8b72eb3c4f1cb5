package dev.siphash.grpc;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.grpc.testing.protobuf.SimpleRequest;
import io.grpc.testing.protobuf.SimpleResponse;
import io.grpc.testing.protobuf.SimpleServiceGrpc;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** A service on generated stubs that answers with what it was sent, and records what it saw. */
class Echo extends SimpleServiceGrpc.SimpleServiceImplBase {
    static final Metadata.Key<byte[]> DETAILS =
            Metadata.Key.of("grpc-status-details-bin", Metadata.BINARY_BYTE_MARSHALLER);

    /** Each request's text, and "end" or "cancelled" for a stream of them. */
    final List<String> seen = new CopyOnWriteArrayList<>();

    final Semaphore cancellations = new Semaphore(0);

    static SimpleRequest request(String text) {
        return SimpleRequest.newBuilder().setRequestMessage(text).build();
    }

    static SimpleResponse reply(String text) {
        return SimpleResponse.newBuilder().setResponseMessage(text).build();
    }

    /** Fails if the request starts with "missing", with the request as description and details. */
    @Override
    public void unaryRpc(SimpleRequest request, StreamObserver<SimpleResponse> replies) {
        String text = request.getRequestMessage();
        seen.add(text);
        if (text.startsWith("missing")) {
            Metadata trailers = new Metadata();
            trailers.put(DETAILS, request.getRequestMessageBytes().toByteArray());
            replies.onError(Status.NOT_FOUND.withDescription(text).asException(trailers));
        } else {
            replies.onNext(reply(text));
            replies.onCompleted();
        }
    }

    /** Gives each word back. */
    @Override
    public void serverStreamingRpc(SimpleRequest request, StreamObserver<SimpleResponse> replies) {
        seen.add(request.getRequestMessage());
        for (String word : request.getRequestMessage().split(" ")) {
            replies.onNext(reply(word));
        }
        replies.onCompleted();
    }

    /** Joins the words. */
    @Override
    public StreamObserver<SimpleRequest> clientStreamingRpc(StreamObserver<SimpleResponse> replies) {
        List<String> words = new ArrayList<>();
        return observe(words::add, () -> {
            replies.onNext(reply(String.join(" ", words)));
            replies.onCompleted();
        });
    }

    @Override
    public StreamObserver<SimpleRequest> bidiStreamingRpc(StreamObserver<SimpleResponse> replies) {
        return observe(word -> replies.onNext(reply(word)), replies::onCompleted);
    }

    final StreamObserver<SimpleRequest> observe(Consumer<String> onWord, Runnable onEnd) {
        return new StreamObserver<>() {
            @Override
            public void onNext(SimpleRequest request) {
                seen.add(request.getRequestMessage());
                onWord.accept(request.getRequestMessage());
            }

            @Override
            public void onError(Throwable cause) {
                seen.add("cancelled");
                cancellations.release();
            }

            @Override
            public void onCompleted() {
                seen.add("end");
                onEnd.run();
            }
        };
    }
}
