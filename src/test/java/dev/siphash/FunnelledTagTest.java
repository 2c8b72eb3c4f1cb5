package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.testing.Keys;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FunnelledTagTest {
    private static final Funnel<String> TEXT = (text, sink) -> sink.putString(text);

    static Stream<HashKey> keys() {
        return Stream.of(
                Keys.PAPER,
                Keys.PAPER.withTagBits(128),
                HalfSipHashKey.random(),
                HighwayHashKey.random().withTagBits(256));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void theTagIsThatOfTheFramedBytes(HashKey key) {
        for (int length : new int[] {0, 2, 3000}) {
            byte[] expected = key.tag(Keys.hex("05" + "61".repeat(length) + "ff 09"));
            assertArrayEquals(expected, key.tag("a".repeat(length), TEXT));
            assertTrue(key.verify("a".repeat(length), TEXT, expected));
        }
    }

    @ParameterizedTest
    @MethodSource("keys")
    void anyOtherTagOrValueIsWrong(HashKey key) {
        byte[] tag = key.tag("a", TEXT);
        assertFalse(key.verify("b", TEXT, tag));
        assertFalse(key.verify("a", TEXT, Arrays.copyOf(tag, tag.length - 1)));
        assertFalse(key.verify("a", TEXT, Arrays.copyOf(tag, tag.length + 1)));
        for (int i = 0; i < tag.length; i++) {
            byte[] forged = tag.clone();
            forged[i] ^= 1;
            assertFalse(key.verify("a", TEXT, forged));
        }
        assertThrows(NullPointerException.class, () -> key.verify("a", null, new byte[0]));
    }
}
