package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.math.BigInteger;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
    private static final int IDS = 60_000;
    private static final double SIGNIFICANCE = 1e-4;

    private final Sampler sampler = Sampler.of(Keys.PAPER, "a");

    /** Worked out from the specification in docs/formats.md, with OpenSSL's SipHash. They may never change. */
    @ParameterizedTest
    @CsvSource({
        "'new-checkout', 42, 1639348654880121, 6601804138922568, 830, 534163540",
        "'new-checkout', -1, 6731314809964446, 1177598432115779, 467, 446526990",
        "'', 0, 7435982470717775, 1185216953726977, 544, 26246463",
        "'caf\u00e9', 7, 351754166381448, 1566460227008280, 69, 1671906945",
    })
    void assignmentsArePinned(String name, long id, long numberDraw, long textDraw, int ofThousand, int ofMost) {
        for (SipHashKey key : List.of(Keys.PAPER, Keys.PAPER.withRounds(1, 3).withTagBits(128))) {
            Sampler pinned = Sampler.of(key, name);
            assertFalse(pinned.sample(id, numberDraw * 0x1p-53));
            assertTrue(pinned.sample(id, (numberDraw + 1) * 0x1p-53));
            assertFalse(pinned.sample("user:" + id, textDraw * 0x1p-53));
            assertTrue(pinned.sample("user:" + id, (textDraw + 1) * 0x1p-53));
            assertEquals(ofThousand, pinned.bucket(id, 1000));
            assertEquals(ofMost, pinned.bucket("user:" + id, Integer.MAX_VALUE));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 100, 1000})
    void bucketsAreUniform(int buckets) {
        long[] numbers = new long[buckets];
        long[] texts = new long[buckets];
        for (int id = 0; id < IDS; id++) {
            numbers[sampler.bucket(id, buckets)]++;
            texts[sampler.bucket("user:" + id, buckets)]++;
        }
        double[] even = DoubleStream.generate(() -> 1).limit(buckets).toArray();
        assertFalse(new ChiSquareTest().chiSquareTest(even, numbers, SIGNIFICANCE));
        assertFalse(new ChiSquareTest().chiSquareTest(even, texts, SIGNIFICANCE));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.001, 0.1, 0.5, 0.99})
    void samplesHaveTheirRateAndGrowWithIt(double rate) {
        long[] members =
                LongStream.range(0, IDS).filter(id -> sampler.sample(id, rate)).toArray();
        assertEquals(IDS * rate, members.length, 4 * Math.sqrt(IDS * rate * (1 - rate)));
        assertTrue(LongStream.of(members).allMatch(id -> sampler.sample(id, rate + 0.005)));
    }

    @Test
    void experimentsKeysAndQuestionsAreIndependent() {
        Sampler otherName = Sampler.of(Keys.PAPER, "b");
        Sampler otherKey = Sampler.of(SipHashKey.of(1, 2), "a");
        List<LongPredicate> coins = List.of(
                id -> sampler.sample(id, 0.5),
                id -> sampler.sample("" + id, 0.5),
                id -> sampler.bucket(id, 2) == 0,
                id -> sampler.bucket("" + id, 2) == 0,
                id -> otherName.sample(id, 0.5),
                id -> otherName.bucket(id, 2) == 0,
                id -> otherKey.sample(id, 0.5));
        for (int a = 0; a < coins.size(); a++) {
            for (int b = 0; b < a; b++) {
                long[][] counts = new long[2][2];
                for (long id = 0; id < IDS; id++) {
                    counts[coins.get(a).test(id) ? 1 : 0][coins.get(b).test(id) ? 1 : 0]++;
                }
                assertFalse(new ChiSquareTest().chiSquareTest(counts, SIGNIFICANCE), a + " and " + b);
            }
        }
    }

    @Test
    void theEndsOfTheRangeTakeNoneAndAll() {
        assertFalse(Sampler.isBelow(0, 0));
        assertTrue(Sampler.isBelow(-1, 1));
        assertEquals(0, sampler.bucket(7, 1));
    }

    /** No id is likely ever to need a second draw, so this starts from the hashes that do, and their neighbours. */
    @ParameterizedTest
    @ValueSource(ints = {3, 7, 1000, 1 << 30, 2_147_483_629})
    void hashesThatWouldBiasABucketAreDrawnAgain(int buckets) {
        BigInteger n = BigInteger.valueOf(buckets);
        BigInteger range = BigInteger.ONE.shiftLeft(64);
        for (int bucket = 0; bucket < Math.min(buckets, 50); bucket++) {
            BigInteger edge = range.multiply(BigInteger.valueOf(bucket)).divide(n);
            for (int step = -1; step <= 2; step++) {
                long hash = edge.longValue() + step;
                BigInteger draw = BigInteger.valueOf(hash).mod(range);
                while (draw.multiply(n).mod(range).compareTo(range.mod(n)) < 0) {
                    draw = BigInteger.valueOf(Model.paperHash(Model.littleEndian(draw.longValue(), 8)))
                            .mod(range);
                }
                assertEquals(draw.multiply(n).divide(range).intValue(), Sampler.reduce(hash, buckets, Keys.PAPER));
            }
        }
    }

    @Test
    void badArgumentsAreRefused() {
        for (double rate : new double[] {-1e-9, 1.0000001, Double.NaN, Double.POSITIVE_INFINITY}) {
            assertThrows(IllegalArgumentException.class, () -> sampler.sample(1, rate));
            assertThrows(IllegalArgumentException.class, () -> sampler.sample("1", rate));
        }
        assertThrows(IllegalArgumentException.class, () -> sampler.bucket(1, 0));
        assertThrows(IllegalArgumentException.class, () -> sampler.bucket("1", -1));
        assertThrows(NullPointerException.class, () -> Sampler.of(Keys.PAPER, null));
    }
}
