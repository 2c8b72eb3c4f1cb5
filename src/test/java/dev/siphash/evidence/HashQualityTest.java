package dev.siphash.evidence;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.HashKey;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Avalanche and balance. Each count is of fair coin tosses if the function is good, and is scored by its distance from
 * a half in standard deviations. Among the 150,000 counts of one function, a score above 6 comes by chance about once
 * in 3,000 seeds.
 */
class HashQualityTest {
    private static final double LIMIT = 6;
    private static final int TRIALS = 600;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SipHash-1-3",
                "SipHash-2-4",
                "SipHash128-1-3",
                "SipHash128-2-4",
                "HalfSipHash-1-3",
                "HalfSipHash64-2-4",
                "SipTreeHash-1-3",
                "SipTreeHash-2-4",
                "HighwayHash-64",
                "HighwayHash-128",
                "HighwayHash-256"
            })
    void everyInputBitFlipsEveryOutputBitHalfTheTime(String algorithm) {
        double worst = worstScore(algorithm);
        assertTrue(worst < LIMIT, algorithm + " scores " + worst);
    }

    @Test
    void rejectsADeliberatelyWeakSipHash() {
        assertTrue(worstScore("SipHash-1-1") > 3 * LIMIT);
    }

    private static double worstScore(String algorithm) {
        // Seven and three bytes go wholly into a last word, which gets the fewest rounds. 39 fill every lane.
        double message = IntStream.of(3, 7, 39)
                .mapToDouble(n -> avalanche(algorithm, n, false))
                .max()
                .orElseThrow();
        double key = avalanche(algorithm, 3, true);
        double balance = balance(algorithm);
        System.out.printf("%-18s message %4.1f, key %4.1f, balance %4.1f%n", algorithm, message, key, balance);
        return Math.max(Math.max(message, key), balance);
    }

    private static double avalanche(String algorithm, int length, boolean ofKey) {
        SplittableRandom random = new SplittableRandom(length);
        byte[] secret = new byte[Keys.secretLength(algorithm)];
        byte[] message = new byte[length];
        byte[] varied = ofKey ? secret : message;
        int[][] flips = new int[8 * varied.length][8 * Keys.of(algorithm).tagLength()];
        for (int trial = 0; trial < TRIALS; trial++) {
            random.nextBytes(secret);
            random.nextBytes(message);
            HashKey key = Keys.of(algorithm, secret);
            byte[] before = key.tag(message);
            for (int bit = 0; bit < flips.length; bit++) {
                varied[bit / 8] ^= (byte) (1 << bit % 8);
                countDifferences(before, (ofKey ? Keys.of(algorithm, secret) : key).tag(message), flips[bit]);
                varied[bit / 8] ^= (byte) (1 << bit % 8);
            }
        }
        return Stream.of(flips)
                .mapToDouble(counts -> score(counts, TRIALS))
                .max()
                .orElseThrow();
    }

    /** Over counters, which are the least random messages that people hash. */
    private static double balance(String algorithm) {
        HashKey key = Keys.of(algorithm);
        int[] ones = new int[8 * key.tagLength()];
        int messages = 1 << 16;
        for (int i = 0; i < messages; i++) {
            countDifferences(new byte[key.tagLength()], key.tag(Model.littleEndian(i, 3)), ones);
        }
        return score(ones, messages);
    }

    private static void countDifferences(byte[] a, byte[] b, int[] counts) {
        for (int bit = 0; bit < counts.length; bit++) {
            counts[bit] += (a[bit >> 3] ^ b[bit >> 3]) >> (bit & 7) & 1;
        }
    }

    private static double score(int[] counts, int tosses) {
        return IntStream.of(counts).map(n -> Math.abs(2 * n - tosses)).max().orElseThrow() / Math.sqrt(tosses);
    }
}
