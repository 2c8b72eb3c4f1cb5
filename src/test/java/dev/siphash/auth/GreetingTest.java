package dev.siphash.auth;

import static dev.siphash.auth.Ends.NEW;
import static dev.siphash.auth.Ends.PAYLOAD;
import static dev.siphash.auth.Ends.RING;
import static dev.siphash.auth.Ends.assertRefused;
import static dev.siphash.auth.MacChannel.Delivery.IN_ORDER;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.testing.Model;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class GreetingTest {
    private final MacChannel client = MacChannel.client(RING, IN_ORDER);
    private final MacChannel server = MacChannel.server(RING, IN_ORDER);
    private final byte[] greeting = client.greeting();

    @Test
    void everyFlippedBitAndEveryOtherLengthIsRefusedAndChangesNothing() throws BadMessageException {
        for (int bit = 0; bit < 8 * greeting.length; bit++) {
            int at = bit / 8;
            byte[] flipped = Ends.flip(greeting, bit);
            Reason reason = at == 0 ? Reason.MALFORMED : at >= 18 && at < 22 ? Reason.UNKNOWN_KEY : Reason.WRONG_TAG;
            assertRefused(reason, () -> server.start(flipped));
            assertRefused(Reason.MALFORMED, () -> server.start(Arrays.copyOf(greeting, at)));
        }
        assertRefused(Reason.MALFORMED, () -> server.start(Arrays.copyOf(greeting, 39)));
        Ends.started(client, server).assertBothDirectionsWork();
    }

    @Test
    void aReflectedGreetingOrOneFromAnotherClientIsRefused() throws BadMessageException {
        assertRefused(Reason.WRONG_ROLE, () -> client.start(greeting));
        assertRefused(Reason.WRONG_ROLE, () -> server.start(server.greeting()));
        assertRefused(Reason.WRONG_ROLE, () -> MacChannel.client(RING, IN_ORDER).start(greeting));
        Ends.started(client, server).assertBothDirectionsWork();
    }

    @Test
    void anotherSecretPurposeOrIdIsRefused() {
        assertRefused(
                Reason.WRONG_TAG,
                () -> MacChannel.server(KeyRing.of(1, NEW), IN_ORDER).start(greeting));
        assertRefused(
                Reason.WRONG_TAG,
                () -> MacChannel.server(RING.forPurpose(""), IN_ORDER).start(greeting));
        assertRefused(
                Reason.UNKNOWN_KEY,
                () -> MacChannel.server(KeyRing.of(2, NEW), IN_ORDER).start(greeting));
    }

    @Test
    void ringTagsAndGreetingsCannotStandInForEachOther() {
        byte[] body = Arrays.copyOf(greeting, 18);
        assertRefused(Reason.WRONG_TAG, () -> server.start(Model.join(body, RING.tag(body))));
        assertFalse(RING.verify(body, Arrays.copyOfRange(greeting, 18, 38)));
    }

    @Test
    void aChannelStartsOnceAndOnlyThenCarriesFrames() throws BadMessageException {
        assertThrows(IllegalStateException.class, () -> client.seal(PAYLOAD));
        assertThrows(IllegalStateException.class, () -> client.open(PAYLOAD));
        Ends ends = Ends.started(client, server);
        byte[] another = MacChannel.client(RING, IN_ORDER).greeting();
        assertThrows(IllegalStateException.class, () -> server.start(another));
        ends.assertBothDirectionsWork();
    }

    @Test
    void greetingsAreNeitherSharedNorKept() throws BadMessageException {
        assertArrayEquals(greeting, client.greeting());
        server.start(greeting);
        client.start(server.greeting());
        Arrays.fill(greeting, (byte) 0);
        server.rekey(RING);
        client.rekey(RING);
        new Ends(client, server).assertBothDirectionsWork();
    }

    @Test
    void aRotationDuringTheGreetingsDoesNoHarm() throws BadMessageException {
        client.rekey(KeyRing.of(2, NEW).with(1, Ends.OLD));
        assertThrows(IllegalStateException.class, () -> client.seal(PAYLOAD));
        assertRefused(Reason.UNKNOWN_KEY, () -> server.start(client.greeting()));
        server.rekey(RING.with(2, NEW));
        server.start(greeting);
        client.start(server.greeting());
        new Ends(client, server).assertBothDirectionsWork();
    }

    @Test
    void nullsAreRefusedAtOnce() throws BadMessageException {
        assertThrows(NullPointerException.class, () -> MacChannel.client(null, IN_ORDER));
        assertThrows(NullPointerException.class, () -> MacChannel.server(RING, null));
        assertThrows(NullPointerException.class, () -> client.rekey(null));
        assertThrows(NullPointerException.class, () -> client.start(null));
        Ends.started(client, server).assertBothDirectionsWork();
    }

    @Test
    void aChannelShowsOnlyItsRole() {
        assertEquals("client MAC channel, server MAC channel", client + ", " + server);
    }

    @Test
    void aRefusalHasNoStackTraceAndOwesNothingToTheLast() {
        BadMessageException first = assertThrows(BadMessageException.class, () -> server.start(PAYLOAD));
        assertSame(first, first.fillInStackTrace());
        assertEquals(0, first.getStackTrace().length);
        first.initCause(new Exception()).addSuppressed(new Exception());
        BadMessageException second = assertThrows(BadMessageException.class, () -> server.start(PAYLOAD));
        assertEquals("The message has the wrong length or version", second.getMessage());
        assertEquals(0, second.getSuppressed().length);
        assertNull(second.getCause());
    }

    @Test
    void onlyAGreetingThatPassesStartsAChannel() throws BadMessageException {
        MacChannel server = MacChannel.server(Ends.RING, Delivery.ANY_ORDER);
        server.rekey(Ends.RING);
        Ends.assertRefused(Reason.WRONG_ROLE, () -> server.start(server.greeting()));
        assertFalse(server.isStarted());
        server.start(MacChannel.client(Ends.RING, Delivery.ANY_ORDER).greeting());
        assertTrue(server.isStarted());
    }

    @Test
    void onlyAPurposeForEachDirectionKeepsAPeerFromItself() throws BadMessageException {
        Ends.of(Ends.RING.forPurpose("a and b"), Delivery.IN_ORDER).assertBothDirectionsWork();

        MacChannel dialling = MacChannel.client(Ends.RING.forPurpose("a to b"), Delivery.IN_ORDER);
        MacChannel listening = MacChannel.server(Ends.RING.forPurpose("b to a"), Delivery.IN_ORDER);
        Ends.assertRefused(Reason.WRONG_TAG, () -> listening.start(dialling.greeting()));
    }
}
