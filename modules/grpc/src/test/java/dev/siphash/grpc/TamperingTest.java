package dev.siphash.grpc;

import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.function.Predicate.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import dev.siphash.grpc.Relay.Answer;
import dev.siphash.grpc.Relay.Request;
import io.grpc.Channel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.testing.protobuf.SimpleRequest;
import io.grpc.testing.protobuf.SimpleServiceGrpc;
import io.grpc.testing.protobuf.SimpleServiceGrpc.SimpleServiceStub;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A client, round-robin over two relays, and behind each relay a server. The servers share a replay store. */
class TamperingTest {
    private static final String WORDS = "a b c";

    private final Network network = new Network();
    private final KeyRing ring = KeyRing.random().forPurpose("echo");
    private final Echo echo = new Echo();
    private final Channel[] servers = new Channel[2];
    private final int[] relays = new int[2];
    private volatile Relay.Conduct conduct;
    private SimpleServiceStub stub;

    @BeforeEach
    void start() {
        ReplayStore store = ReplayStore.inMemory(10_000);
        for (int i = 0; i < 2; i++) {
            RequestAuth auth = RequestAuth.of(ring, store);
            servers[i] = network.open(Network.roundRobin(network.serve(GrpcAuth.protect(echo, auth))));
            Relay relay = new Relay(servers[i], (request, server) -> conduct.apply(request, server));
            relays[i] = network.start(Network.server().fallbackHandlerRegistry(relay));
        }
        stub = stub(Map.of());
    }

    @AfterEach
    void stop() throws InterruptedException {
        network.close();
    }

    @ParameterizedTest
    @EnumSource
    void anHonestRelayChangesNothing(Kind kind) {
        onRequest(request -> request);
        assertEquals(kind.repliesTo(WORDS), kind.call(stub, WORDS).endingIn(OK));
    }

    @ParameterizedTest
    @EnumSource
    void noEditOfTheRequestsIsServed(Kind kind) throws InterruptedException {
        int frames = kind.streamsRequests() ? 7 : 1;
        for (Map.Entry<String, Edit> entry : edits(frames).entrySet()) {
            Edit edit = entry.getValue();
            echo.seen.clear();
            onRequest(request -> request.withFrames(edit.apply(request.frames())));
            Replies replies = kind.call(stub, WORDS);
            if (kind.streamsRequests()) {
                replies.endingIn(UNAUTHENTICATED);
                assertTrue(echo.cancellations.tryAcquire(30, SECONDS), entry.getKey());
                List<String> expected = new ArrayList<>(List.of("a", "b", "c").subList(0, edit.intact / 2));
                expected.add("cancelled");
                assertEquals(expected, echo.seen, entry.getKey());
            } else {
                // Recent gRPC itself cancels a call that has a request too many.
                boolean byGrpc = edit.intact == 1 && replies.status().getCode() == Status.Code.CANCELLED;
                assertEquals(List.of(), replies.endingIn(byGrpc ? Status.Code.CANCELLED : UNAUTHENTICATED));
                assertEquals(List.of(), echo.seen, entry.getKey());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void noEditOfTheRepliesIsBelieved(Kind kind) {
        List<String> genuine = kind.repliesTo(WORDS);
        edits(genuine.size()).forEach((name, edit) -> {
            onAnswer(answer -> answer.withFrames(edit.apply(answer.frames())));
            assertEquals(genuine.subList(0, edit.intact), kind.call(stub, WORDS).endingIn(UNAUTHENTICATED), name);
        });
    }

    @Test
    void everyByteOfAFrameCounts() {
        Recording sizes = record(Kind.UNARY);
        for (int i = 0; i < sizes.request.frames().get(0).length; i++) {
            int position = i;
            onRequest(
                    request -> request.withFrames(List.of(flip(request.frames().get(0), position))));
            assertRefusedUnseen(Kind.UNARY.call(stub, WORDS));
        }
        for (int i = 0; i < sizes.answer.frames().get(0).length; i++) {
            int position = i;
            onAnswer(answer -> answer.withFrames(List.of(flip(answer.frames().get(0), position))));
            assertEquals(List.of(), Kind.UNARY.call(stub, WORDS).endingIn(UNAUTHENTICATED));
        }
    }

    @Test
    void aCallCannotGoToAnotherMethod() {
        onRequest(request -> new Request(
                SimpleServiceGrpc.getServerStreamingRpcMethod().getFullMethodName(),
                request.headers(),
                request.frames()));
        assertRefusedUnseen(Kind.UNARY.call(stub, WORDS));
        onRequest(request -> new Request(
                SimpleServiceGrpc.getBidiStreamingRpcMethod().getFullMethodName(),
                request.headers(),
                request.frames()));
        assertRefusedUnseen(Kind.CLIENT_STREAM.call(stub, WORDS));
    }

    @ParameterizedTest
    @EnumSource
    void aMissingOrChangedHeaderIsRefused(Kind kind) {
        List<UnaryOperator<String>> changes = List.of(
                header -> null,
                header -> "",
                header -> "2 ",
                header -> header.substring(2),
                header -> header.repeat(50),
                header -> header.substring(0, 30) + (header.charAt(30) == 'A' ? 'B' : 'A') + header.substring(31));
        for (UnaryOperator<String> change : changes) {
            onRequest(request -> {
                Metadata headers = new Metadata();
                String header = change.apply(request.headers().get(Headers.CALL));
                if (header != null) {
                    headers.put(Headers.CALL, header);
                }
                return new Request(request.method(), headers, request.frames());
            });
            assertRefusedUnseen(kind.call(stub, WORDS));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReplayIsRefusedByBothServers(Kind kind) {
        Request recorded = record(kind).request;
        for (Channel server : servers) {
            Status status = Relay.send(server, recorded).status();
            assertEquals(UNAUTHENTICATED, status.getCode());
            assertEquals("The server refused the call: REPLAYED", status.getDescription());
        }
        assertEquals(List.of(), echo.seen);
    }

    @ParameterizedTest
    @EnumSource
    void nothingMovesToAnotherCall(Kind kind) throws InterruptedException {
        Recording earlier = record(kind);
        onRequest(request -> request.withFrames(earlier.request.frames()));
        assertNoRequestSeen(kind, kind.call(stub, WORDS));
        onAnswer(answer -> earlier.answer);
        assertEquals(List.of(), kind.call(stub, WORDS).endingIn(UNAUTHENTICATED));
        onAnswer(answer -> answer.withFrames(earlier.answer.frames()));
        assertEquals(List.of(), kind.call(stub, WORDS).endingIn(UNAUTHENTICATED));
        onAnswer(answer -> answer.withTrailers(earlier.answer.trailers()));
        kind.call(stub, WORDS).endingIn(UNAUTHENTICATED);
    }

    @ParameterizedTest
    @EnumSource
    void requestsDoNotMoveToAnotherAttempt(Kind kind) throws InterruptedException {
        AtomicReference<Request> first = new AtomicReference<>();
        conduct = (request, server) -> first.compareAndSet(null, request)
                ? Answer.of(Status.UNAVAILABLE)
                : server.apply(request.withFrames(first.get().frames()));
        assertNoRequestSeen(kind, kind.call(stub(Network.retries()), WORDS));
    }

    @ParameterizedTest
    @EnumSource
    void repliesDoNotMoveToAnotherAttempt(Kind kind) {
        AtomicReference<Answer> first = new AtomicReference<>();
        conduct = (request, server) ->
                first.compareAndSet(null, server.apply(request)) ? Answer.of(Status.UNAVAILABLE) : first.get();
        assertEquals(List.of(), kind.call(stub(Network.retries()), WORDS).endingIn(UNAUTHENTICATED));
    }

    @Test
    void aStatusDoesNotMoveToAnotherAttemptByTheClientsOwnLabel() {
        AtomicReference<Answer> first = new AtomicReference<>();
        conduct = (request, server) -> {
            Answer answer = server.apply(request);
            String header = request.headers().get(Headers.CALL).split(" ")[1];
            Headers.set(answer.trailers(), "siphash-attempt", header);
            return first.compareAndSet(null, answer) ? Answer.of(Status.UNAVAILABLE) : first.get();
        };
        Kind.UNARY.call(stub(Network.retries()), "missing").endingIn(UNAUTHENTICATED);
    }

    @ParameterizedTest
    @EnumSource
    void requestsCannotBeReflected(Kind kind) {
        conduct = (request, server) -> server.apply(request)
                .withFrames(request.frames().stream()
                        .map(message -> Arrays.copyOfRange(message, 1, message.length))
                        .toList());
        assertEquals(
                "The client refused a reply: WRONG_TAG",
                kind.call(stub, WORDS).status().getDescription());
    }

    @Test
    void repliesCannotBeReflected() {
        // A server with a store of its own accepts the header again, so the replies do belong to this exchange.
        Echo other = new Echo();
        Channel second = network.open(Network.roundRobin(
                network.serve(GrpcAuth.protect(other, RequestAuth.of(ring, ReplayStore.inMemory())))));
        conduct = (request, server) -> Relay.send(
                second,
                request.withFrames(
                        List.of(Relay.asRequest(server.apply(request).frames().get(0)))));
        assertEquals(
                "The server refused a request: WRONG_TAG",
                Kind.UNARY.call(stub, "a").status().getDescription());
        assertEquals(List.of(), other.seen);
    }

    @ParameterizedTest
    @EnumSource
    void aSuccessCannotBeMadeUp(Kind kind) {
        conduct = (request, server) -> Answer.of(Status.OK);
        kind.call(stub, WORDS).endingIn(UNAUTHENTICATED);
        onAnswer(answer -> answer.withTrailers(new Metadata()));
        kind.call(stub, WORDS).endingIn(UNAUTHENTICATED);
    }

    @Test
    void aSignedErrorCannotBeChanged() {
        onAnswer(answer -> answer);
        Kind.UNARY.call(stub, "missing").endingIn(NOT_FOUND);
        List<UnaryOperator<Answer>> changes = List.of(
                answer -> answer.withStatus(Status.OK.withDescription("missing")),
                answer -> answer.withStatus(Status.INTERNAL.withDescription("missing")),
                answer -> answer.withStatus(Status.NOT_FOUND.withDescription("gone")),
                answer -> answer.withStatus(Status.NOT_FOUND),
                trailers(trailers -> trailers.discardAll(Echo.DETAILS)),
                trailers(trailers -> trailers.put(Echo.DETAILS, new byte[] {1})));
        for (UnaryOperator<Answer> change : changes) {
            onAnswer(change);
            Replies replies = Kind.UNARY.call(stub, "missing");
            replies.endingIn(UNAUTHENTICATED);
            assertNull(replies.trailers.get(Echo.DETAILS));
        }
    }

    @Test
    void anUnsignedErrorPassesOnlyIfATransportCouldHaveMadeIt() {
        // gRPC's page on status codes lists these as never made by its libraries.
        Set<String> servicesOnly = Set.of(
                "INVALID_ARGUMENT",
                "NOT_FOUND",
                "ALREADY_EXISTS",
                "FAILED_PRECONDITION",
                "ABORTED",
                "OUT_OF_RANGE",
                "DATA_LOSS");
        for (Status.Code code : Status.Code.values()) {
            conduct = (request, server) -> Answer.of(code.toStatus().withDescription("from the relay"));
            Replies replies = Kind.UNARY.call(stub, WORDS);
            if (code == OK || servicesOnly.contains(code.name())) {
                replies.endingIn(UNAUTHENTICATED);
                assertNotEquals("from the relay", replies.status().getDescription());
            } else {
                replies.endingIn(code);
                assertEquals("Unverified: from the relay", replies.status().getDescription());
            }
        }
    }

    @Test
    void anErrorStrippedOfItsProofHasNoDetailsAndSaysThatItIsUnverified() {
        onAnswer(answer -> {
            answer.trailers().discardAll(Headers.PROOF);
            answer.trailers().put(Echo.DETAILS, new byte[] {1});
            Headers.set(answer.trailers(), "help", "forged");
            return answer.withStatus(Status.PERMISSION_DENIED.withDescription("log in elsewhere"));
        });
        Replies replies = Kind.UNARY.call(stub, "missing");
        replies.endingIn(Status.Code.PERMISSION_DENIED);
        assertEquals("Unverified: log in elsewhere", replies.status().getDescription());
        assertEquals(Set.of(), replies.trailers.keys());
    }

    /** A frame starts with a tag, which is random. Sent bare, about one in a thousand would parse. */
    @ParameterizedTest
    @EnumSource
    void aServerThatIsNotProtectedTakesNoFrameForARequest(Kind kind) {
        Channel unprotected = network.open(Network.roundRobin(network.serve(echo.bindService())));
        AtomicReference<Request> sent = new AtomicReference<>();
        conduct = (request, server) -> {
            sent.set(request);
            return Relay.send(unprotected, request);
        };
        assertNotEquals(OK, kind.call(stub, WORDS).status().getCode());
        assertEquals(
                List.of(), echo.seen.stream().filter(not("cancelled"::equals)).toList());
        for (byte[] message : sent.get().frames()) {
            // The parser gives up at the first byte, so what follows cannot matter.
            for (byte[] start : List.of(message, Arrays.copyOf(message, 1))) {
                Exception e = assertThrows(InvalidProtocolBufferException.class, () -> SimpleRequest.parseFrom(start));
                assertTrue(e.getMessage().contains("invalid tag (zero)"), e.getMessage());
            }
        }
    }

    private record Recording(Request request, Answer answer) {}

    /** A change to a list of frames, after which the first {@code intact} are still good. */
    private record Edit(int intact, Consumer<List<byte[]>> change) {
        List<byte[]> apply(List<byte[]> frames) {
            List<byte[]> copy = new ArrayList<>(frames);
            change.accept(copy);
            return copy;
        }
    }

    private static Map<String, Edit> edits(int frames) {
        Map<String, Edit> edits = new LinkedHashMap<>();
        for (int position = 0; position < frames; position++) {
            int i = position;
            edits.put("change " + i, new Edit(i, list -> list.set(i, flip(list.get(i), 33))));
            edits.put("shorten " + i, new Edit(i, list -> list.set(i, Arrays.copyOf(list.get(i), 49))));
            edits.put("empty " + i, new Edit(i, list -> list.set(i, new byte[0])));
            edits.put(
                    "unwrap " + i,
                    new Edit(i, list -> list.set(i, Echo.request("x").toByteArray())));
            edits.put("drop " + i, new Edit(i, list -> list.remove(i)));
            edits.put("repeat " + i, new Edit(i + 1, list -> list.add(i, list.get(i))));
            edits.put("cut at " + i, new Edit(i, list -> list.subList(i, frames).clear()));
            for (int later = i + 1; later < frames; later++) {
                int j = later;
                edits.put("swap " + i + " and " + j, new Edit(i, list -> Collections.swap(list, i, j)));
            }
        }
        return edits;
    }

    private static byte[] flip(byte[] frame, int position) {
        byte[] copy = frame.clone();
        copy[position] ^= 1;
        return copy;
    }

    private static UnaryOperator<Answer> trailers(Consumer<Metadata> change) {
        return answer -> {
            change.accept(answer.trailers());
            return answer;
        };
    }

    private SimpleServiceStub stub(Map<String, ?> config) {
        return SimpleServiceGrpc.newStub(network.open(Network.roundRobin(relays).defaultServiceConfig(config)))
                .withInterceptors(GrpcAuth.client(RequestAuth.of(ring)));
    }

    private void onRequest(UnaryOperator<Request> change) {
        conduct = (request, server) -> server.apply(change.apply(request));
    }

    private void onAnswer(UnaryOperator<Answer> change) {
        conduct = (request, server) -> change.apply(server.apply(request));
    }

    private Recording record(Kind kind) {
        AtomicReference<Recording> recording = new AtomicReference<>();
        conduct = (request, server) -> {
            recording.set(new Recording(request, server.apply(request)));
            return recording.get().answer;
        };
        kind.call(stub, WORDS).endingIn(OK);
        assertFalse(echo.seen.isEmpty());
        echo.seen.clear();
        return recording.get();
    }

    private void assertRefusedUnseen(Replies replies) {
        assertEquals(List.of(), replies.endingIn(UNAUTHENTICATED));
        assertEquals(List.of(), echo.seen);
    }

    /** A streaming method starts on a genuine header, and then learns only that the call is over. */
    private void assertNoRequestSeen(Kind kind, Replies replies) throws InterruptedException {
        replies.endingIn(UNAUTHENTICATED);
        if (kind.streamsRequests()) {
            assertTrue(echo.cancellations.tryAcquire(30, SECONDS));
            echo.seen.remove("cancelled");
        }
        assertEquals(List.of(), echo.seen);
    }
}
