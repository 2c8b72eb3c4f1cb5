package dev.siphash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.siphash.testing.Model;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class SipHashPropertiesTest {
    @Property(seed = "1", tries = 500)
    void agreesWithGuava(
            @ForAll long k0, @ForAll long k1, @ForAll @Size(max = 600) byte[] message, @ForAll String text) {
        HashFunction guava = Hashing.sipHash24(k0, k1);
        SipHashKey key = SipHashKey.of(k0, k1);
        assertEquals(guava.hashBytes(message).asLong(), key.hash(message));
        assertEquals(guava.hashString(text, UTF_8).asLong(), key.hashUtf8(text));
        assertEquals(guava.hashUnencodedChars(text).asLong(), key.hashUtf16(text));
        assertEquals(guava.hashLong(k1).asLong(), key.hashLong(k1));
        assertEquals(guava.hashInt((int) k0).asLong(), key.hashInt((int) k0));
    }

    @Property(seed = "2", tries = 1000)
    void agreesWithBouncyCastleAtAnyRounds(
            @ForAll @Size(16) byte[] secret,
            @ForAll @IntRange(min = 1, max = 64) int c,
            @ForAll @IntRange(min = 1, max = 64) int d,
            @ForAll boolean wide,
            @ForAll @Size(max = 600) byte[] message) {
        int bits = wide ? 128 : 64;
        for (int[] rounds : new int[][] {{c, d}, {1, 3}, {2, 4}, {1, 4}, {2, 3}}) {
            SipHashKey key =
                    SipHashKey.of(secret).withRounds(rounds[0], rounds[1]).withTagBits(bits);
            assertTags(Model.sipHash(secret, rounds[0], rounds[1], bits, message), key, message);
        }
    }

    /** At 1-3 and 2-4, which have known answers, this also checks the model. */
    @Property(seed = "3", tries = 500)
    void halfSipHashFollowsItsDefinitionAtAnyRounds(
            @ForAll @Size(8) byte[] secret,
            @ForAll @IntRange(min = 1, max = 64) int c,
            @ForAll @IntRange(min = 1, max = 64) int d,
            @ForAll boolean wide,
            @ForAll @Size(max = 600) byte[] message) {
        int bits = wide ? 64 : 32;
        for (int[] rounds : new int[][] {{c, d}, {1, 3}, {2, 4}, {3, 1}}) {
            HalfSipHashKey key =
                    HalfSipHashKey.of(secret).withRounds(rounds[0], rounds[1]).withTagBits(bits);
            assertTags(Model.halfSipHash(secret, rounds[0], rounds[1], bits, message), key, message);
        }
    }

    private static void assertTags(byte[] expected, HashKey key, byte[] message) {
        assertArrayEquals(expected, key.tag(message));
        assertArrayEquals(expected, key.newHasher().update(message).tag());
    }
}
