package dev.siphash.auth;

import static dev.siphash.auth.Refusals.assertRefused;
import static dev.siphash.auth.Refusals.editsOf;
import static dev.siphash.auth.Refusals.reasonOf;
import static dev.siphash.auth.RefusedException.Reason.MALFORMED;
import static dev.siphash.auth.RefusedException.Reason.NOT_YET_VALID;
import static dev.siphash.auth.RefusedException.Reason.REPLAYED;
import static dev.siphash.auth.RefusedException.Reason.WRONG_TAG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExchangeTest {
    private static final byte[] BODY = "transfer 10".getBytes(UTF_8);

    private final AtomicReference<KeyRing> ring =
            new AtomicReference<>(KeyRing.random().forSolePurpose());
    private final TestClock clock = new TestClock();
    private final RequestAuth auth = newAuth();
    private final Exchange call = auth.sign("POST /orders", BODY);
    private Exchange served;

    @BeforeEach
    void serve() throws RefusedException {
        served = serve(auth, call);
    }

    @Test
    void onlyTheUnchangedReplyPasses() throws RefusedException {
        String proof = served.signReply("200", BODY);
        editsOf(proof).forEach(edit -> reasonOf(() -> call.verifyReply(edit, "200", BODY)));
        editsOf("200").forEach(edit -> reasonOf(() -> call.verifyReply(proof, edit, BODY)));
        editsOf(BODY).forEach(edit -> assertRefused(WRONG_TAG, () -> call.verifyReply(proof, "200", edit)));
        assertRefused(WRONG_TAG, () -> call.verifyReply(proof, "200t", "ransfer 10".getBytes(UTF_8)));
        assertRefused(MALFORMED, () -> call.verifyReply(null, "200", BODY));
        assertRefused(MALFORMED, () -> call.verifyReply(served.signReply("?", BODY), "\ud800", BODY));
        call.verifyReply(proof, "200", BODY);
    }

    @Test
    void onlyTheUnchangedFrameOpens() throws RefusedException {
        for (Exchange[] ends : new Exchange[][] {{call, served}, {served, call}}) {
            byte[] frame = ends[0].seal(BODY);
            assertEquals(BODY.length + 48, frame.length);
            for (byte[] edit : editsOf(frame)) {
                assertRefused(edit.length < 48 ? MALFORMED : WRONG_TAG, () -> ends[1].open(edit));
            }
            assertArrayEquals(BODY, ends[1].open(frame));
        }
    }

    @Test
    void framesOpenInOrderAndOnce() throws RefusedException {
        for (Exchange[] ends : new Exchange[][] {{call, served}, {served, call}}) {
            byte[] first = ends[0].seal(BODY);
            byte[] second = ends[0].seal(new byte[0]);
            assertRefused(NOT_YET_VALID, () -> ends[1].open(second));
            assertArrayEquals(BODY, ends[1].open(first));
            assertRefused(REPLAYED, () -> ends[1].open(first));
            assertArrayEquals(new byte[0], ends[1].open(second));
        }
    }

    @Test
    void aFrameIsNotReflected() {
        assertRefused(WRONG_TAG, () -> call.open(call.seal(BODY)));
        assertRefused(WRONG_TAG, () -> served.open(served.seal(BODY)));
    }

    @Test
    void nothingMovesToAnotherExchangeForTheSameRequest() throws RefusedException {
        Exchange retry = auth.sign("POST /orders", BODY);
        Exchange retryServed = serve(auth, retry);
        assertRefused(WRONG_TAG, () -> retry.verifyReply(served.signReply("200", BODY), "200", BODY));
        assertRefused(WRONG_TAG, () -> retry.open(served.seal(BODY)));
        assertRefused(WRONG_TAG, () -> retryServed.open(call.seal(BODY)));
    }

    @Test
    void theAnswersOfTwoServersCannotBeMixed() throws RefusedException {
        Exchange elsewhere = serve(newAuth(), call);
        byte[] firstElsewhere = elsewhere.seal(BODY);
        byte[] secondElsewhere = elsewhere.seal(BODY);
        assertRefused(NOT_YET_VALID, () -> call.open(secondElsewhere)); // A refusal chooses no server.
        call.open(served.seal(BODY));
        assertRefused(WRONG_TAG, () -> call.open(firstElsewhere));
        assertRefused(WRONG_TAG, () -> call.open(secondElsewhere));
        assertRefused(WRONG_TAG, () -> call.verifyReply(elsewhere.signReply("200", BODY), "200", BODY));
        call.verifyReply(served.signReply("200", BODY), "200", BODY);
    }

    @Test
    void aReplyChoosesTheServerToo() throws RefusedException {
        Exchange elsewhere = serve(newAuth(), call);
        call.verifyReply(elsewhere.signReply("200", BODY), "200", BODY);
        assertRefused(WRONG_TAG, () -> call.open(served.seal(BODY)));
        assertArrayEquals(BODY, call.open(elsewhere.seal(BODY)));
    }

    @Test
    void anExchangeOutlastsItsSecretAndItsMaximumAge() throws RefusedException {
        ring.set(KeyRing.of(2, new byte[16]));
        clock.millis += 86_400_000;
        assertArrayEquals(BODY, served.open(call.seal(BODY)));
        assertArrayEquals(BODY, call.open(served.seal(BODY)));
        call.verifyReply(served.signReply("200", BODY), "200", BODY);
    }

    @Test
    void misuseIsNamedAndUsesNoNumber() throws RefusedException {
        assertThrows(IllegalStateException.class, () -> call.signReply("200", BODY));
        assertThrows(IllegalStateException.class, () -> served.verifyReply("", "200", BODY));
        assertThrows(IllegalArgumentException.class, () -> served.signReply("\udc00", BODY));
        assertThrows(NullPointerException.class, () -> call.seal(null));
        assertArrayEquals(BODY, served.open(call.seal(BODY)));
    }

    @Test
    void bothSidesKnowTheHeaderAndNeitherPrintsIt() {
        assertEquals(call.header(), served.header());
        assertEquals("client side of an exchange", call.toString());
        assertEquals("server side of an exchange", served.toString());
    }

    private RequestAuth newAuth() {
        return RequestAuth.builder(ring::get)
                .clock(clock)
                .replayStore(ReplayStore.inMemory())
                .build();
    }

    private static Exchange serve(RequestAuth server, Exchange call) throws RefusedException {
        return server.verify(call.header(), "POST /orders", BODY);
    }
}
