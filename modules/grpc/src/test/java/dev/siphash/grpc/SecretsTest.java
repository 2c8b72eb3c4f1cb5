package dev.siphash.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.StreamObserver;
import io.grpc.testing.protobuf.SimpleRequest;
import io.grpc.testing.protobuf.SimpleServiceGrpc;
import io.grpc.testing.protobuf.SimpleServiceGrpc.SimpleServiceStub;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rings, clocks and stores that are wrong, change or fail. */
class SecretsTest {
    private final Network network = new Network();
    private final KeyRing ring = KeyRing.of(1, new byte[16]).forPurpose("echo");
    private final Echo echo = new Echo();
    private final Witness witness = new Witness();

    @AfterEach
    void stop() throws InterruptedException {
        network.close();
    }

    @ParameterizedTest
    @EnumSource
    void aRefusedCallReachesNoInterceptorAndNamesItsCause(Kind kind) {
        SimpleServiceStub plain = serve(RequestAuth.of(ring, ReplayStore.inMemory()));
        InstantSource slow = InstantSource.offset(InstantSource.system(), Duration.ofHours(-1));
        assertEquals(
                "The server refused the call: MALFORMED (it was not signed by GrpcAuth.client)",
                kind.call(plain, "a").status().getDescription());
        assertRefused("WRONG_TAG", kind.call(signed(plain, RequestAuth.of(ring.forPurpose("other"))), "a"));
        assertRefused(
                "UNKNOWN_KEY",
                kind.call(
                        signed(plain, RequestAuth.of(KeyRing.of(2, new byte[16]).forPurpose("echo"))), "a"));
        assertRefused(
                "EXPIRED",
                kind.call(signed(plain, RequestAuth.builder(ring).clock(slow).build()), "a"));

        kind.call(signed(plain, RequestAuth.of(ring)), "a").endingIn(OK);
        assertEquals(1, witness.calls.size());
    }

    @ParameterizedTest
    @EnumSource
    void aStoreThatIsDownGivesUnavailable(Kind kind) {
        RequestAuth auth = RequestAuth.builder(ring)
                .replayStore((id, now, until) -> {
                    throw new IllegalStateException("redis://user:password@host");
                })
                .build();
        Replies replies = kind.call(signed(serve(auth), auth), "a");
        replies.endingIn(UNAVAILABLE);
        assertEquals(
                "Unverified: The server refused the call: UNAVAILABLE",
                replies.status().getDescription());
        assertEquals(0, witness.calls.size());
    }

    @ParameterizedTest
    @EnumSource
    void aClientThatCannotSignSaysWhy(Kind kind) {
        RuntimeException failure = new IllegalStateException("no vault");
        RequestAuth broken = RequestAuth.of(() -> {
            throw failure;
        });
        Replies replies = kind.call(signed(serve(RequestAuth.of(ring, ReplayStore.inMemory())), broken), "a");
        replies.endingIn(UNAUTHENTICATED);
        assertSame(failure, replies.status().getCause());
        assertEquals(0, witness.calls.size());
    }

    @Test
    void rotationFailsNoCallAndNoOpenStream() throws InterruptedException {
        AtomicReference<KeyRing> client = new AtomicReference<>(ring);
        AtomicReference<KeyRing> server = new AtomicReference<>(ring);
        SimpleServiceStub plain = serve(RequestAuth.of(server::get, ReplayStore.inMemory()));
        SimpleServiceStub stub = signed(plain, RequestAuth.of(client::get));
        Replies replies = new Replies();
        StreamObserver<SimpleRequest> stream = stub.bidiStreamingRpc(replies);
        stream.onNext(Echo.request("before"));
        assertEquals("before", replies.next());

        KeyRing both = ring.with(2, "sixteen new byte".getBytes());
        for (KeyRing step :
                List.of(both, both.withCurrent(2), both.withCurrent(2).without(1))) {
            for (AtomicReference<KeyRing> side : List.of(client, server)) {
                side.set(step);
                Kind.UNARY.call(stub, "a").endingIn(OK);
                stream.onNext(Echo.request("during"));
                assertEquals("during", replies.next());
            }
        }
        stream.onCompleted();
        replies.endingIn(OK);
        Kind.UNARY.call(signed(plain, RequestAuth.of(ring)), "a").endingIn(UNAUTHENTICATED);
    }

    @Test
    void waitingForAConnectionDoesNotAgeACall() throws InterruptedException {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
        RequestAuth auth = RequestAuth.builder(ring)
                .clock(now::get)
                .replayStore(ReplayStore.inMemory())
                .build();
        String name = InProcessServerBuilder.generateName();
        ManagedChannel channel = network.open(InProcessChannelBuilder.forName(name));
        Replies replies =
                Kind.UNARY.call(signed(SimpleServiceGrpc.newStub(channel), auth).withWaitForReady(), "a");
        while (channel.getState(false) != ConnectivityState.TRANSIENT_FAILURE) {
            Thread.sleep(5);
        }
        now.set(now.get().plusSeconds(3600));
        network.start(InProcessServerBuilder.forName(name).addService(GrpcAuth.protect(echo, auth)));
        channel.resetConnectBackoff();
        replies.endingIn(OK);
    }

    @Test
    void aServerWithNoStoreFailsAsItIsSetUp() {
        Exception e = assertThrows(IllegalStateException.class, () -> GrpcAuth.protect(echo, RequestAuth.of(ring)));
        assertTrue(e.getMessage().contains("RequestAuth.of(ring, ReplayStore.inMemory())"));
    }

    @Test
    void nullIsRefusedAtOnce() {
        RequestAuth auth = RequestAuth.of(ring, ReplayStore.inMemory());
        assertThrows(NullPointerException.class, () -> GrpcAuth.client(null));
        assertThrows(NullPointerException.class, () -> GrpcAuth.protect(echo, null));
        assertThrows(NullPointerException.class, () -> GrpcAuth.protect((ServerServiceDefinition) null, auth));
    }

    private void assertRefused(String reason, Replies replies) {
        replies.endingIn(UNAUTHENTICATED);
        assertEquals(
                "Unverified: The server refused the call: " + reason,
                replies.status().getDescription());
        assertEquals(0, witness.calls.size());
    }

    private static SimpleServiceStub signed(SimpleServiceStub plain, RequestAuth auth) {
        return plain.withInterceptors(GrpcAuth.client(auth));
    }

    private SimpleServiceStub serve(RequestAuth auth) {
        ServerServiceDefinition service = ServerInterceptors.intercept(echo, witness);
        return SimpleServiceGrpc.newStub(
                network.open(Network.roundRobin(network.serve(GrpcAuth.protect(service, auth)))));
    }
}
