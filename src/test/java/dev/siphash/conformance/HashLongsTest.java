package dev.siphash.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.SipHashKey;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashLongsTest {
    @BeforeAll
    static void runsOnTheExpectedPath() {
        HashKeyConformance.runsOnTheExpectedPath();
    }

    @ParameterizedTest
    @CsvSource({"1,3,64", "2,4,64", "2,4,128", "1,3,128", "4,8,64", "1,1,64", "3,5,128", "64,64,64"})
    void eachResultIsTheHashOfItsLong(int c, int d, int bits) {
        byte[] secret = Keys.random(16, c);
        SipHashKey key = SipHashKey.of(secret).withRounds(c, d).withTagBits(bits);
        for (int length :
                IntStream.concat(IntStream.range(0, 35), IntStream.of(1001)).toArray()) {
            long[] in = new SplittableRandom(length).longs(length).toArray();
            long[] expected = LongStream.of(in)
                    .map(value -> Model.firstWord(Model.sipHash(secret, c, d, bits, Model.littleEndian(value, 8))))
                    .toArray();
            long[] longer = new long[length + 9];
            key.hashLongs(in, longer);
            assertArrayEquals(Arrays.copyOf(expected, length + 9), longer);
            key.hashLongs(in, in);
            assertArrayEquals(expected, in);
        }
    }

    @Test
    void aShortOutputIsRefusedUntouched() {
        long[] out = new long[19];
        assertThrows(IndexOutOfBoundsException.class, () -> Keys.PAPER.hashLongs(new long[20], out));
        assertArrayEquals(new long[19], out);
    }
}
