package dev.siphash.grpc;

import io.grpc.stub.StreamObserver;
import io.grpc.testing.protobuf.SimpleRequest;
import io.grpc.testing.protobuf.SimpleServiceGrpc.SimpleServiceStub;
import java.util.List;

/** The four kinds of call, each of which sends some words to {@link Echo}. */
enum Kind {
    UNARY,
    SERVER_STREAM,
    CLIENT_STREAM,
    BOTH_STREAM;

    Replies call(SimpleServiceStub stub, String words) {
        Replies replies = new Replies();
        switch (this) {
            case UNARY -> stub.unaryRpc(Echo.request(words), replies);
            case SERVER_STREAM -> stub.serverStreamingRpc(Echo.request(words), replies);
            case CLIENT_STREAM -> send(words, stub.clientStreamingRpc(replies));
            case BOTH_STREAM -> send(words, stub.bidiStreamingRpc(replies));
        }
        return replies;
    }

    List<String> repliesTo(String words) {
        return this == UNARY || this == CLIENT_STREAM ? List.of(words) : List.of(words.split(" "));
    }

    boolean streamsRequests() {
        return this == CLIENT_STREAM || this == BOTH_STREAM;
    }

    private static void send(String words, StreamObserver<SimpleRequest> requests) {
        for (String word : words.split(" ")) {
            requests.onNext(Echo.request(word));
        }
        requests.onCompleted();
    }
}
