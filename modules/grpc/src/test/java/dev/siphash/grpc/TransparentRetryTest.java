package dev.siphash.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import dev.siphash.grpc.Refuser.Claim;
import dev.siphash.grpc.Relay.Answer;
import io.grpc.CallCredentials;
import io.grpc.ServerInterceptors;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.grpc.testing.protobuf.SimpleRequest;
import io.grpc.testing.protobuf.SimpleResponse;
import io.grpc.testing.protobuf.SimpleServiceGrpc;
import io.grpc.testing.protobuf.SimpleServiceGrpc.SimpleServiceStub;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** gRPC sends a call again, unasked, when the peer says that it did not take it. The peer may be lying. */
class TransparentRetryTest {
    private final Network network = new Network();
    private final KeyRing ring = KeyRing.random().forPurpose("echo");
    private final RequestAuth auth = RequestAuth.of(ring, ReplayStore.inMemory());
    private final Witness witness = new Witness();
    private final AtomicInteger arrivals = new AtomicInteger();
    private Refuser refuser;

    static Stream<Arguments> claimsAndKinds() {
        return Stream.of(Claim.values())
                .flatMap(claim -> Stream.of(Kind.values()).map(kind -> Arguments.of(claim, kind)));
    }

    @AfterEach
    void stop() throws Exception {
        network.close();
        refuser.close();
    }

    @ParameterizedTest
    @MethodSource("claimsAndKinds")
    void aCallThatRanDoesNotRunAgain(Claim claim, Kind kind) throws IOException {
        SimpleServiceStub stub = through(Map.of(), (request, server) -> {
            Answer answer = server.apply(request);
            return arrivals.incrementAndGet() == 1 ? refuse(claim) : answer;
        });
        Replies replies = kind.call(stub, "a b");
        replies.endingIn(UNAUTHENTICATED);
        assertEquals(
                "Unverified: The server refused the call: REPLAYED",
                replies.status().getDescription());
        assertEquals(2, arrivals.get());
        assertEquals(1, witness.calls.size());
    }

    @ParameterizedTest
    @MethodSource("claimsAndKinds")
    void aCallThatWasTrulyRefusedSucceeds(Claim claim, Kind kind) throws IOException {
        assertEquals(kind.repliesTo("a b"), kind.call(refusedOnce(claim), "a b").endingIn(OK));
        assertEquals(2, arrivals.get());
        assertEquals(1, witness.calls.size());
    }

    @Test
    void theRetryKeepsTheSignedMetadataWhenCredentialsChange() throws IOException {
        AtomicInteger tokens = new AtomicInteger();
        CallCredentials fresh = new CallCredentials() {
            @Override
            public void applyRequestMetadata(RequestInfo info, Executor executor, MetadataApplier applier) {
                applier.apply(Headers.of("token", "number " + tokens.incrementAndGet()));
            }
        };
        Kind.UNARY
                .call(refusedOnce(Claim.REFUSED_STREAM).withCallCredentials(fresh), "a")
                .endingIn(OK);
        assertEquals(2, tokens.get());
        assertEquals(List.of("number 1"), Headers.values(witness.calls.get(0), "token"));
    }

    /** All three hedges have run when one is disowned. Its retry must be taken for that hedge, and for no other. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aHedgeThatRanDoesNotRunAgain(int disowned) throws IOException {
        Map<Integer, List<String>> headersByHedge = Map.of(
                0, new CopyOnWriteArrayList<>(), 1, new CopyOnWriteArrayList<>(), 2, new CopyOnWriteArrayList<>());
        CompletableFuture<Void> allRan = new CompletableFuture<Void>().orTimeout(30, SECONDS);
        CompletableFuture<Void> over = new CompletableFuture<>();
        SimpleServiceStub stub = through(Network.hedging("0s"), (request, server) -> {
            String earlier = request.headers().get(Headers.key("grpc-previous-rpc-attempts"));
            int hedge = earlier == null ? 0 : Integer.parseInt(earlier);
            headersByHedge.get(hedge).add(request.headers().get(Headers.CALL));
            Answer answer = server.apply(request);
            int arrival = arrivals.incrementAndGet();
            if (arrival > 3) {
                return answer;
            }
            if (arrival == 3) {
                allRan.complete(null);
            }
            (hedge == disowned ? allRan : over).join();
            return refuse(Claim.REFUSED_STREAM);
        });
        try {
            Kind.UNARY.call(stub, "a").endingIn(UNAUTHENTICATED);
        } finally {
            over.complete(null);
        }
        assertEquals(3, witness.calls.size());
        List<String> headers = headersByHedge.get(disowned);
        assertEquals(List.of(headers.get(0), headers.get(0)), headers);
    }

    /** The store takes every header, so the server plays both the one that refused and the one that is tried next. */
    @Test
    void aStreamGoesOnAfterTheFramesThatWereSentAgain() throws Exception {
        Semaphore retried = new Semaphore(0);
        Echo service = new Echo() {
            @Override
            public StreamObserver<SimpleRequest> clientStreamingRpc(StreamObserver<SimpleResponse> replies) {
                if (arrivals.incrementAndGet() == 1) {
                    return observe(word -> replies.onError(Status.INTERNAL.asException()), () -> {});
                }
                retried.release();
                return super.clientStreamingRpc(replies);
            }
        };
        refuser = new Refuser(network.serve(GrpcAuth.protect(service, RequestAuth.of(ring, (id, now, until) -> true))));
        refuser.claimOfNext(Claim.GOAWAY);
        Replies replies = new Replies();
        StreamObserver<SimpleRequest> requests = stub(Map.of()).clientStreamingRpc(replies);
        requests.onNext(Echo.request("before"));
        assertTrue(retried.tryAcquire(30, SECONDS));
        requests.onNext(Echo.request("after"));
        requests.onCompleted();
        assertEquals(List.of("before after"), replies.endingIn(OK));
    }

    private Answer refuse(Claim claim) {
        refuser.claimOfNext(claim);
        return Answer.of(Status.INTERNAL);
    }

    private SimpleServiceStub refusedOnce(Claim claim) throws IOException {
        return through(
                Map.of(), (request, server) -> arrivals.incrementAndGet() == 1 ? refuse(claim) : server.apply(request));
    }

    private SimpleServiceStub through(Map<String, ?> config, Relay.Conduct conduct) throws IOException {
        int server = network.serve(GrpcAuth.protect(ServerInterceptors.intercept(new Echo(), witness), auth));
        refuser = new Refuser(network.relay(server, conduct));
        return stub(config);
    }

    private SimpleServiceStub stub(Map<String, ?> config) {
        return SimpleServiceGrpc.newStub(
                        network.open(Network.roundRobin(refuser.port()).defaultServiceConfig(config)))
                .withInterceptors(GrpcAuth.client(RequestAuth.of(ring)));
    }
}
