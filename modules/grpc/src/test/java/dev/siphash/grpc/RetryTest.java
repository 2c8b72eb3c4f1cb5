package dev.siphash.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAVAILABLE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.StreamObserver;
import io.grpc.testing.protobuf.SimpleRequest;
import io.grpc.testing.protobuf.SimpleResponse;
import io.grpc.testing.protobuf.SimpleServiceGrpc;
import io.grpc.testing.protobuf.SimpleServiceGrpc.SimpleServiceStub;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Retries and hedging, over two servers that share a store and so would refuse a header that was sent twice. */
class RetryTest {
    private final Network network = new Network();
    private final KeyRing ring = KeyRing.random().forPurpose("echo");
    private final RequestAuth auth = RequestAuth.of(ring, ReplayStore.inMemory());
    private final AtomicInteger attempts = new AtomicInteger();

    @AfterEach
    void stop() throws InterruptedException {
        network.close();
    }

    @ParameterizedTest
    @EnumSource
    void aRetrySucceeds(Kind kind) {
        SimpleServiceStub stub = overNetty(failing(2), Network.retries());
        assertEquals(kind.repliesTo("a b c"), kind.call(stub, "a b c").endingIn(OK));
        assertEquals(3, attempts.get());
    }

    @ParameterizedTest
    @EnumSource
    void aRetrySucceedsInProcess(Kind kind) {
        SimpleServiceStub stub = inProcess(failing(2), Network.retries());
        assertEquals(kind.repliesTo("a b c"), kind.call(stub, "a b c").endingIn(OK));
        assertEquals(3, attempts.get());
    }

    @Test
    void theLastAttemptsErrorArrives() {
        Replies replies = Kind.UNARY.call(overNetty(failing(99), Network.retries()), "a");
        replies.endingIn(UNAVAILABLE);
        assertEquals("attempt 4", replies.status().getDescription());
    }

    @Test
    void aCallIsRetriedWhenTheReplayStoreFails() {
        ReplayStore flaky = (id, now, until) -> {
            if (attempts.incrementAndGet() == 1) {
                throw new IllegalStateException("down");
            }
            return true;
        };
        int port = network.serve(GrpcAuth.protect(new Echo(), RequestAuth.of(ring, flaky)));
        assertEquals(
                List.of("a"),
                Kind.UNARY
                        .call(stub(Network.roundRobin(port), Network.retries()), "a")
                        .endingIn(OK));
        assertEquals(2, attempts.get());
    }

    /** Later messages race with the replay of the earlier ones. */
    @Test
    void aStreamIsRetriedFromItsMiddle() {
        Echo service = new Echo() {
            @Override
            public StreamObserver<SimpleRequest> clientStreamingRpc(StreamObserver<SimpleResponse> replies) {
                int attempt = attempts.incrementAndGet();
                if (attempt % 4 == 0) {
                    return super.clientStreamingRpc(replies);
                }
                return observe(
                        word -> {
                            if (word.equals("w" + attempt)) {
                                replies.onError(Status.UNAVAILABLE.asException());
                            }
                        },
                        () -> {});
            }
        };
        SimpleServiceStub stub = overNetty(service.bindService(), Network.retries());
        for (int call = 0; call < 5; call++) {
            assertEquals(
                    List.of(words(200)),
                    Kind.CLIENT_STREAM.call(stub, words(200)).endingIn(OK));
        }
        assertEquals(20, attempts.get());
    }

    /** All three attempts take the whole stream, and then the chosen one answers. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void anyHedgeCanWinAStream(int winner) throws InterruptedException {
        Map<Integer, List<String>> heard = new ConcurrentHashMap<>();
        Map<Integer, StreamObserver<SimpleResponse>> open = new ConcurrentHashMap<>();
        Semaphore started = new Semaphore(0);
        Semaphore ended = new Semaphore(0);
        Echo service = new Echo() {
            @Override
            public StreamObserver<SimpleRequest> clientStreamingRpc(StreamObserver<SimpleResponse> replies) {
                int attempt = attempts.getAndIncrement();
                heard.put(attempt, new CopyOnWriteArrayList<>());
                open.put(attempt, replies);
                started.release();
                return observe(heard.get(attempt)::add, ended::release);
            }
        };
        Replies replies = new Replies();
        StreamObserver<SimpleRequest> requests =
                overNetty(service.bindService(), Network.hedging("0.01s")).clientStreamingRpc(replies);
        requests.onNext(Echo.request("early"));
        assertTrue(started.tryAcquire(3, 30, SECONDS));
        requests.onNext(Echo.request("late"));
        requests.onCompleted();
        assertTrue(ended.tryAcquire(3, 30, SECONDS));
        heard.values().forEach(words -> assertEquals(List.of("early", "late"), words));

        open.get(winner).onNext(Echo.reply("from " + winner));
        open.get(winner).onCompleted();
        assertEquals(List.of("from " + winner), replies.endingIn(OK));
    }

    @ParameterizedTest
    @EnumSource
    void hedgesThatRaceAllVerify(Kind kind) {
        SimpleServiceStub stub = overNetty(new Echo().bindService(), Network.hedging("0s"));
        List<Replies> calls = new ArrayList<>();
        for (int call = 0; call < 40; call++) {
            calls.add(kind.call(stub, words(10)));
        }
        calls.forEach(replies -> assertEquals(kind.repliesTo(words(10)), replies.endingIn(OK)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHedgeOvertakesASilentServer(boolean inProcess) {
        Echo service = new Echo() {
            @Override
            public void unaryRpc(SimpleRequest request, StreamObserver<SimpleResponse> replies) {
                if (attempts.incrementAndGet() == 3) {
                    super.unaryRpc(request, replies);
                }
            }
        };
        Map<String, ?> config = Network.hedging("0.1s");
        SimpleServiceStub stub =
                inProcess ? inProcess(service.bindService(), config) : overNetty(service.bindService(), config);
        assertEquals(List.of("a"), Kind.UNARY.call(stub, "a").endingIn(OK));
    }

    private static String words(int count) {
        return IntStream.range(0, count).mapToObj(i -> "w" + i).collect(Collectors.joining(" "));
    }

    private ServerServiceDefinition failing(int times) {
        return ServerInterceptors.intercept(new Echo(), new ServerInterceptor() {
            @Override
            public <Q, R> ServerCall.Listener<Q> interceptCall(
                    ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
                int attempt = attempts.incrementAndGet();
                if (attempt > times) {
                    return next.startCall(call, headers);
                }
                call.close(Status.UNAVAILABLE.withDescription("attempt " + attempt), new Metadata());
                return new ServerCall.Listener<>() {};
            }
        });
    }

    private SimpleServiceStub overNetty(ServerServiceDefinition service, Map<String, ?> config) {
        ServerServiceDefinition guarded = GrpcAuth.protect(service, auth);
        return stub(Network.roundRobin(network.serve(guarded), network.serve(guarded)), config);
    }

    private SimpleServiceStub inProcess(ServerServiceDefinition service, Map<String, ?> config) {
        String name = InProcessServerBuilder.generateName();
        network.start(InProcessServerBuilder.forName(name).addService(GrpcAuth.protect(service, auth)));
        return stub(InProcessChannelBuilder.forName(name).enableRetry(), config);
    }

    private SimpleServiceStub stub(ManagedChannelBuilder<?> channel, Map<String, ?> config) {
        return SimpleServiceGrpc.newStub(network.open(channel.defaultServiceConfig(config)))
                .withInterceptors(GrpcAuth.client(auth));
    }
}
