package dev.siphash.auth;

import static dev.siphash.auth.Ends.NEW;
import static dev.siphash.auth.Ends.PAYLOAD;
import static dev.siphash.auth.Ends.RING;
import static dev.siphash.auth.Ends.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.testing.Keys;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What someone on the wire can do to frames. */
class FrameTest {
    @ParameterizedTest
    @EnumSource
    void everyFlippedBitAndEveryOtherLengthIsRefusedAndChangesNothing(Delivery delivery) throws Exception {
        Ends ends = Ends.of(delivery);
        byte[] frame = ends.request();
        for (int bit = 0; bit < 8 * frame.length; bit++) {
            ends.assertRefuses(bit < 32 ? Reason.UNKNOWN_KEY : Reason.WRONG_TAG, Ends.flip(frame, bit));
        }
        for (int length = 0; length < frame.length; length++) {
            ends.assertRefuses(length < 28 ? Reason.MALFORMED : Reason.WRONG_TAG, Arrays.copyOf(frame, length));
        }
        ends.assertRefuses(Reason.WRONG_TAG, Arrays.copyOf(frame, frame.length + 1));
        ends.assertOpens(frame);
    }

    @ParameterizedTest
    @EnumSource
    void aFrameOpensOnceWhateverHappensToTheRing(Delivery delivery) throws Exception {
        Ends ends = Ends.of(delivery);
        byte[] frame = ends.request();
        ends.assertOpens(frame);
        ends.assertRefuses(Reason.REPLAYED, frame);
        ends.server().rekey(RING.with(2, NEW).withCurrent(2));
        ends.assertRefuses(Reason.REPLAYED, frame);
        ends.server().rekey(KeyRing.of(2, NEW));
        ends.assertRefuses(Reason.UNKNOWN_KEY, frame);
        ends.server().rekey(RING);
        ends.assertRefuses(Reason.REPLAYED, frame);
        ends.assertBothDirectionsWork();
    }

    @ParameterizedTest
    @EnumSource
    void aRecordedConversationFailsOnANewConnectionInEitherRole(Delivery delivery) throws Exception {
        Ends recorded = Ends.of(delivery);
        MacChannel server = MacChannel.server(RING, delivery);
        server.start(recorded.client().greeting());
        assertRefused(Reason.WRONG_TAG, () -> server.open(recorded.request()));
        MacChannel client = MacChannel.client(RING, delivery);
        client.start(recorded.server().greeting());
        assertRefused(Reason.WRONG_TAG, () -> client.open(recorded.server().seal(PAYLOAD)));
    }

    @ParameterizedTest
    @EnumSource
    void aReflectedFrameIsRefusedEvenIfTheNoncesAreEqual(Delivery delivery) throws Exception {
        Ends ends = Ends.started(
                new MacChannel(true, RING, delivery, new byte[16], 0),
                new MacChannel(false, RING, delivery, new byte[16], 0));
        ends.assertRefuses(Reason.WRONG_TAG, ends.server().seal(PAYLOAD));
        assertRefused(Reason.WRONG_TAG, () -> ends.client().open(ends.request()));
    }

    @ParameterizedTest
    @EnumSource
    void twoClientsFramesDoNotCross(Delivery delivery) throws Exception {
        Ends first = Ends.of(delivery);
        Ends second = Ends.of(delivery);
        byte[] frame = first.request();
        second.assertRefuses(Reason.WRONG_TAG, frame);
        first.assertOpens(frame);
        second.assertBothDirectionsWork();
    }

    @ParameterizedTest
    @EnumSource
    void aFrameRefusedForItsKeyOpensOnceTheRingIsRight(Delivery delivery) throws Exception {
        Ends ends = Ends.of(delivery);
        ends.client().rekey(KeyRing.of(2, NEW).forPurpose("orders"));
        byte[] frame = ends.request();
        ends.assertRefuses(Reason.UNKNOWN_KEY, frame);
        ends.server().rekey(RING.with(2, NEW).forPurpose("refunds"));
        ends.assertRefuses(Reason.WRONG_TAG, frame);
        ends.server().rekey(RING.with(2, NEW).forPurpose("orders"));
        ends.assertOpens(frame);
    }

    @Test
    void inOrderTakesOnlyTheNextFrame() throws Exception {
        Ends ends = Ends.of(Delivery.IN_ORDER);
        List<byte[]> frames = ends.requests(3);
        ends.assertRefuses(Reason.OUT_OF_ORDER, frames.get(1));
        ends.assertOpens(frames.get(0));
        ends.assertRefuses(Reason.OUT_OF_ORDER, frames.get(2));
        ends.assertOpens(frames.get(1));
        ends.assertRefuses(Reason.REPLAYED, frames.get(0));
        ends.assertOpens(frames.get(2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1024, 1025, 1087, 1088, 2047, 2048, 2049, 3071, 3072})
    void anyOrderTakesEachOfTheLast1024Once(int newest) throws Exception {
        Ends ends = Ends.of(Delivery.ANY_ORDER);
        List<byte[]> frames = ends.requests(newest + 2);
        ends.assertOpens(frames.get(0));
        ends.assertOpens(frames.get(newest));
        ends.assertRefuses(Reason.OUT_OF_ORDER, frames.get(newest - 1024));
        for (int number = newest - 1; number > newest - 1024; number--) {
            ends.assertOpens(frames.get(number));
        }
        for (int number : new int[] {newest, newest - 1, newest - 1022, newest - 1023}) {
            ends.assertRefuses(Reason.REPLAYED, frames.get(number));
        }
        ends.assertOpens(frames.get(newest + 1));
        ends.assertRefuses(Reason.OUT_OF_ORDER, frames.get(newest - 1023));
        ends.assertRefuses(Reason.REPLAYED, frames.get(newest - 1022));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1024, 1L << 32, Long.MAX_VALUE, -1})
    void aForgedNumberDoesNotMoveOrMarkTheWindow(long number) throws Exception {
        Ends ends = Ends.of(Delivery.ANY_ORDER);
        List<byte[]> frames = ends.requests(2);
        ends.assertRefuses(
                Reason.WRONG_TAG,
                ByteBuffer.wrap(frames.get(0).clone()).putLong(4, number).array());
        ends.assertOpens(frames.get(1));
        ends.assertOpens(frames.get(0));
    }

    @ParameterizedTest
    @EnumSource
    void theSequenceEndsRatherThanWraps(Delivery delivery) throws Exception {
        Ends ends = Ends.started(
                new MacChannel(true, RING, delivery, Keys.random(16, 1), Long.MAX_VALUE - 1),
                new MacChannel(false, RING, delivery, Keys.random(16, 2), Long.MAX_VALUE - 1));
        ends.assertOpens(ends.request());
        byte[] last = ends.request();
        ends.assertOpens(last);
        ends.assertRefuses(Reason.REPLAYED, last);
        assertThrows(IllegalStateException.class, ends::request);
        ends.client().rekey(RING.with(2, NEW).withCurrent(2));
        assertThrows(IllegalStateException.class, ends::request);
        assertArrayEquals(PAYLOAD, ends.client().open(ends.server().seal(PAYLOAD)));
    }
}
