package dev.siphash.evidence;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.HashKey;
import dev.siphash.Hasher;
import dev.siphash.collect.SipHashMap;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import dev.siphash.testing.Processes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.crypto.macs.SipHash;
import org.bouncycastle.crypto.params.KeyParameter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Sizes at which int arithmetic and memory run out. Each case with a stated heap gets a JVM of its own. */
class ScaleTest {
    public static void main(String[] args) throws Exception {
        ScaleTest.class.getDeclaredMethod(args[0]).invoke(null);
        System.out.print("held");
    }

    private static void runWithHeap(String heap, String method) throws Exception {
        assertEquals("held", Processes.output(Processes.java("-Xmx" + heap, ScaleTest.class.getName(), method)));
    }

    @Test
    @Tag("large")
    void streamsPastTwoAndFourGibibytesAgreeWithBouncyCastle() {
        byte[] piece = Keys.random((1 << 20) + 77, 1);
        Hasher ours = Keys.PAPER.newHasher();
        SipHash theirs = new SipHash();
        theirs.init(new KeyParameter(Keys.counting(0, 16)));
        for (long length : new long[] {(1L << 31) + 131, (1L << 32) + 259}) {
            for (long left = length; left > 0; left -= piece.length) {
                ours.update(piece, 0, (int) Math.min(left, piece.length));
                theirs.update(piece, 0, (int) Math.min(left, piece.length));
            }
            assertEquals(theirs.doFinal(), ours.hash());
            ours.reset();
        }
    }

    @Test
    @Tag("large")
    void tenMillionEntriesFitIn800Megabytes() throws Exception {
        runWithHeap("800m", "tenMillionEntries");
    }

    static void tenMillionEntries() {
        Map<Integer, Integer> map = new SipHashMap<>();
        IntStream.range(0, 10_000_000).boxed().forEach(key -> map.put(key, key));
        assertCountsUpTo(10_000_000, map);
    }

    @Test
    void aMapThatRunsOutOfMemoryKeepsItsContents() throws Exception {
        runWithHeap("48m", "outOfMemory");
    }

    static void outOfMemory() {
        Integer[] keys = IntStream.range(0, 1_000_000).boxed().toArray(Integer[]::new);
        Map<Integer, Integer> map = new SipHashMap<>();
        try {
            Stream.of(keys).forEach(key -> map.put(key, key));
            throw new AssertionError("The heap was large enough");
        } catch (OutOfMemoryError expected) {
            Arrays.fill(keys, null); // Leaves the checks room to run.
        }
        assertTrue(map.size() > 100_000);
        assertCountsUpTo(map.size(), map);
    }

    private static void assertCountsUpTo(int size, Map<Integer, Integer> map) {
        int next = 0;
        for (Integer key : map.keySet()) {
            assertEquals(next, key);
            assertEquals(next++, map.get(key));
        }
        assertEquals(size, next);
        assertNull(map.get(size));
    }

    @Test
    @Tag("large")
    void theVeryEndOfTheLargestArrayIsReadIn2300Megabytes() throws Exception {
        runWithHeap("2300m", "largestArray");
    }

    static void largestArray() {
        byte[] huge = new byte[Integer.MAX_VALUE - 2];
        byte[] end = Keys.random(9000, 1);
        System.arraycopy(end, 0, huge, huge.length - end.length, end.length);
        for (String algorithm : List.of(
                "SipHash-1-3",
                "SipHash128-2-4",
                "SipHash-3-5",
                "HalfSipHash-2-4",
                "SipTreeHash-2-4",
                "HighwayHash-256")) {
            HashKey key = Keys.of(algorithm);
            for (int length : IntStream.concat(IntStream.range(0, 600), IntStream.of(4097, 9000))
                    .toArray()) {
                byte[] expected = key.tag(Arrays.copyOfRange(end, end.length - length, end.length));
                int offset = huge.length - length;
                assertEquals(Model.firstWord(expected), key.hash(huge, offset, length));
                assertArrayEquals(
                        expected, key.tag(ByteBuffer.wrap(huge, offset, length).asReadOnlyBuffer()));
                assertArrayEquals(
                        expected, key.newHasher().update(huge, offset, length).tag());
            }
            assertEquals(
                    key.newHasher()
                            .update(huge, 0, 1)
                            .update(huge, 1, huge.length - 1)
                            .hash(),
                    key.hash(huge));
        }
        assertEquals(Model.paperHash(huge), Keys.PAPER.hash(huge));
    }
}
