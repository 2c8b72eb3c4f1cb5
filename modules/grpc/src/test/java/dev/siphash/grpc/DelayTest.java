package dev.siphash.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.testing.protobuf.SimpleServiceGrpc;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A relay passes a call's header on, and holds back the rest while time passes or the ring changes. */
class DelayTest {
    enum Held {
        REQUEST,
        /** Recent gRPC keeps a single request until its half-close. So this is held in the server, before any check. */
        HALF_CLOSE
    }

    private final Network network = new Network();
    private final Echo echo = new Echo();
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final CompletableFuture<Void> gotRequest = new CompletableFuture<>();
    private volatile KeyRing ring = ring(1);
    private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

    @AfterEach
    void stop() throws InterruptedException {
        network.close();
    }

    @ParameterizedTest
    @CsvSource({"UNARY, REQUEST", "UNARY, HALF_CLOSE", "SERVER_STREAM, REQUEST", "SERVER_STREAM, HALF_CLOSE"})
    void aRequestThatHasGrownTooOldIsNotServed(Kind kind, Held held) {
        assertRefused("EXPIRED", held, call(kind, held, () -> now = now.plusSeconds(65)));
    }

    @ParameterizedTest
    @EnumSource
    void aRequestWhoseSecretWasRetiredIsNotServed(Held held) {
        assertRefused("UNKNOWN_KEY", held, call(Kind.UNARY, held, () -> ring = ring(2)));
    }

    @ParameterizedTest
    @EnumSource
    void aRequestWhoseIdNowNamesAnotherSecretIsNotServed(Held held) {
        byte[] other = new byte[16];
        other[0] = 1;
        assertRefused(
                "UNKNOWN_KEY",
                held,
                call(Kind.UNARY, held, () -> ring = KeyRing.of(1, other).forPurpose("echo")));
    }

    @ParameterizedTest
    @EnumSource
    void aRequestOutlastsAShortDelayAndAReloadOfTheRing(Held held) {
        Replies replies = call(Kind.UNARY, held, () -> {
            now = now.plusSeconds(29);
            ring = ring(1);
        });
        assertEquals(List.of("a"), replies.endingIn(OK));
    }

    @ParameterizedTest
    @EnumSource
    void aStreamOfRequestsOutlastsBoth(Held held) {
        Replies replies = call(Kind.CLIENT_STREAM, held, () -> {
            now = now.plusSeconds(65);
            ring = ring(2);
        });
        assertEquals(List.of("a"), replies.endingIn(OK));
    }

    private static KeyRing ring(int id) {
        return KeyRing.of(id, new byte[16]).forPurpose("echo");
    }

    private void assertRefused(String reason, Held held, Replies replies) {
        replies.endingIn(UNAUTHENTICATED);
        assertEquals("The server refused a request: " + reason, replies.status().getDescription());
        assertEquals(List.of(), echo.seen);
        assertEquals(held == Held.HALF_CLOSE, gotRequest.isDone());
    }

    private Replies call(Kind kind, Held held, Runnable meanwhile) {
        RequestAuth auth = RequestAuth.builder(() -> ring)
                .clock(() -> now)
                .replayStore(ReplayStore.inMemory())
                .build();
        ServerServiceDefinition service = GrpcAuth.protect(ServerInterceptors.intercept(echo, new Progress()), auth);
        int server = network.serve(
                held == Held.HALF_CLOSE ? ServerInterceptors.intercept(service, beforeHalfClose(meanwhile)) : service);
        int relay = network.relay(
                server,
                (request, next) -> held == Held.HALF_CLOSE
                        ? next.apply(request)
                        : Relay.send(network.open(Network.roundRobin(server)), request, () -> {
                            started.orTimeout(30, SECONDS).join();
                            meanwhile.run();
                        }));
        return kind.call(
                SimpleServiceGrpc.newStub(network.open(Network.roundRobin(relay)))
                        .withInterceptors(GrpcAuth.client(auth)),
                "a");
    }

    private static ServerInterceptor beforeHalfClose(Runnable meanwhile) {
        return new ServerInterceptor() {
            @Override
            public <Q, R> ServerCall.Listener<Q> interceptCall(
                    ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
                return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
                    @Override
                    public void onHalfClose() {
                        meanwhile.run();
                        super.onHalfClose();
                    }
                };
            }
        };
    }

    private final class Progress implements ServerInterceptor {
        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            started.complete(null);
            return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
                @Override
                public void onMessage(Q request) {
                    gotRequest.complete(null);
                    super.onMessage(request);
                }
            };
        }
    }
}
