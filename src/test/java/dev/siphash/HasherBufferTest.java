package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.testing.Buffers;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HasherBufferTest {
    private final byte[] message = Keys.random(700, 1);
    private final byte[] expected = Model.sipHash(Keys.counting(0, 16), 2, 4, 128, message);
    private final Hasher hasher = Keys.PAPER.withTagBits(128).newHasher().update(message);

    @ParameterizedTest
    @EnumSource
    void theTagGoesAtThePositionWhichAdvances(Buffers kind) {
        ByteBuffer out = kind.holding(new byte[16]);
        hasher.tag(out);
        assertEquals(19, out.position());
        assertArrayEquals(Model.join(new byte[3], expected, new byte[5]), Buffers.remaining(out.clear()));
    }

    @ParameterizedTest
    @EnumSource
    void aBufferThatCannotTakeTheTagIsLeftAlone(Buffers kind) {
        ByteBuffer small = kind.holding(new byte[15]);
        assertThrows(BufferOverflowException.class, () -> hasher.tag(small));
        assertThrows(ReadOnlyBufferException.class, () -> hasher.tag(small.asReadOnlyBuffer()));
        assertArrayEquals(new byte[15], Buffers.remaining(small));
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheWholeRightTagVerifiesAndItIsNotConsumed(Buffers kind) {
        ByteBuffer tag = kind.holding(expected);
        assertTrue(hasher.verify(tag));
        assertTrue(hasher.verify(tag.asReadOnlyBuffer()));
        assertFalse(hasher.verify(tag.limit(tag.limit() - 1)));
        assertFalse(hasher.verify(kind.holding(Arrays.copyOf(expected, 17))));
        for (int i = 0; i < expected.length; i++) {
            byte[] wrong = expected.clone();
            wrong[i] ^= 1;
            assertFalse(hasher.verify(kind.holding(wrong)));
        }
    }
}
