package dev.siphash.auth;

import static dev.siphash.auth.Ends.PAYLOAD;
import static dev.siphash.auth.Ends.RING;
import static dev.siphash.auth.MacChannel.OVERHEAD;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.testing.Buffers;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.lang.management.ManagementFactory;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FrameBufferTest {
    private Ends ends;

    @BeforeEach
    void start() throws BadMessageException {
        ends = Ends.of(Delivery.IN_ORDER);
    }

    @ParameterizedTest
    @EnumSource
    void sealAdvancesTheOutputAndTouchesNothingElse(Buffers outKind) throws BadMessageException {
        for (Buffers payloadKind : Buffers.values()) {
            for (int length : new int[] {0, 1, 43, 1500}) {
                byte[] bytes = Keys.random(length, length);
                ByteBuffer payload = payloadKind.holding(bytes).asReadOnlyBuffer();
                ByteBuffer out = outKind.holding(new byte[length + OVERHEAD]);
                ends.client().seal(payload, out);
                assertArrayEquals(bytes, Buffers.remaining(payload));
                byte[] frame = Buffers.remaining(out.flip().position(3));
                assertArrayEquals(bytes, ends.server().open(frame));
                assertArrayEquals(Model.join(new byte[3], frame, new byte[5]), Buffers.remaining(out.clear()));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void thePayloadMayLieAnywhereInTheOutput(Buffers kind) throws BadMessageException {
        for (int at = 0; at <= 3 + OVERHEAD; at++) {
            ByteBuffer out = kind.holding(new byte[PAYLOAD.length + OVERHEAD]).put(at, PAYLOAD);
            ends.client().seal(out.slice(at, PAYLOAD.length), out);
            ends.assertOpens(Buffers.remaining(out.position(3)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSealThatThrowsWritesNothingAndUsesNoNumber(Buffers kind) throws BadMessageException {
        byte[] zeros = new byte[PAYLOAD.length + OVERHEAD - 1];
        ByteBuffer small = kind.holding(zeros);
        ByteBuffer payload = kind.holding(PAYLOAD);
        assertThrows(BufferOverflowException.class, () -> ends.client().seal(payload, small));
        assertThrows(ReadOnlyBufferException.class, () -> ends.client().seal(payload, small.asReadOnlyBuffer()));
        assertThrows(NullPointerException.class, () -> ends.client().seal(null));
        assertArrayEquals(zeros, Buffers.remaining(small));
        ends.assertBothDirectionsWork();
    }

    @ParameterizedTest
    @EnumSource
    void openNarrowsTheBufferToThePayload(Buffers kind) throws BadMessageException {
        for (ByteBuffer frame : List.of(
                kind.holding(ends.request()), kind.holding(ends.request()).asReadOnlyBuffer())) {
            assertSame(frame, ends.server().open(frame));
            assertEquals(3 + 12, frame.position());
            assertArrayEquals(PAYLOAD, Buffers.remaining(frame));
        }
        assertEquals(
                0,
                ends.server()
                        .open(kind.holding(ends.client().seal(new byte[0])))
                        .remaining());
    }

    @ParameterizedTest
    @EnumSource
    void theBufferFormsAllocateNothing(Buffers kind) throws BadMessageException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        ByteBuffer payload = kind.holding(PAYLOAD);
        ByteBuffer out = kind.holding(new byte[100]);
        int rounds = 2000;
        long least = Long.MAX_VALUE;
        for (int lap = 0; lap < 3; lap++) { // The first lap links call sites.
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < rounds; i++) {
                ends.client().seal(payload, out.clear());
                ends.server().open(out.flip());
                RING.tag(payload, out.clear());
                assertTrue(RING.verify(payload, out.flip()));
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertTrue(least < rounds, least + " bytes");
    }
}
