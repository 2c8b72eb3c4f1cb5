package dev.siphash.grpc;

import static dev.siphash.grpc.Headers.copy;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.HandlerRegistry;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Someone in the middle, with no secret. Collects a whole request, and lets a test decide what becomes of it. */
final class Relay extends HandlerRegistry {
    record Request(String method, Metadata headers, List<byte[]> frames) {
        Request withFrames(List<byte[]> others) {
            return new Request(method, headers, others);
        }
    }

    /** The headers are null if the trailers came alone, which leaves the client free to try again. */
    record Answer(Metadata headers, List<byte[]> frames, Status status, Metadata trailers) {
        static Answer of(Status status) {
            return new Answer(null, List.of(), status, new Metadata());
        }

        Answer withHeaders(Metadata others) {
            return new Answer(others, frames, status, trailers);
        }

        Answer withFrames(List<byte[]> others) {
            return new Answer(headers, others, status, trailers);
        }

        Answer withStatus(Status other) {
            return new Answer(headers, frames, other, trailers);
        }

        Answer withTrailers(Metadata others) {
            return new Answer(headers, frames, status, others);
        }
    }

    /** Is given a request, and the way to the server. */
    interface Conduct extends BiFunction<Request, Function<Request, Answer>, Answer> {}

    private final Channel server;
    private final Conduct conduct;

    Relay(Channel server, Conduct conduct) {
        this.server = server;
        this.conduct = conduct;
    }

    /** A frame as a client sends it. */
    static byte[] asRequest(byte[] frame) {
        return ByteBuffer.allocate(1 + frame.length).put((byte) 7).put(frame).array();
    }

    static Answer send(Channel server, Request request) {
        return send(server, request, () -> {});
    }

    /** Sends the header, and pauses before the frames. */
    static Answer send(Channel server, Request request, Runnable pause) {
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        ClientCall<byte[], byte[]> call = server.newCall(anyMethod(request.method), CallOptions.DEFAULT);
        call.start(
                new ClientCall.Listener<>() {
                    private final List<byte[]> frames = new ArrayList<>();
                    private Metadata headers;

                    @Override
                    public void onHeaders(Metadata received) {
                        headers = received;
                    }

                    @Override
                    public void onMessage(byte[] frame) {
                        frames.add(frame);
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        answer.complete(new Answer(headers, frames, status, trailers));
                    }
                },
                copy(request.headers));
        call.request(Integer.MAX_VALUE);
        pause.run();
        request.frames.forEach(call::sendMessage);
        call.halfClose();
        return answer.orTimeout(30, SECONDS).join();
    }

    @Override
    public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
        return ServerMethodDefinition.create(anyMethod(name), (call, headers) -> {
            call.request(Integer.MAX_VALUE);
            return new ServerCall.Listener<byte[]>() {
                private final List<byte[]> frames = new ArrayList<>();

                @Override
                public void onMessage(byte[] frame) {
                    frames.add(frame);
                }

                @Override
                public void onHalfClose() {
                    Answer answer = conduct.apply(new Request(name, headers, frames), request -> send(server, request));
                    if (answer.headers != null) {
                        call.sendHeaders(copy(answer.headers));
                    }
                    answer.frames.forEach(call::sendMessage);
                    call.close(answer.status, copy(answer.trailers));
                }
            };
        });
    }

    private static MethodDescriptor<byte[], byte[]> anyMethod(String name) {
        return MethodDescriptor.newBuilder(Bytes.MARSHALLER, Bytes.MARSHALLER)
                .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
                .setFullMethodName(name)
                .build();
    }
}
