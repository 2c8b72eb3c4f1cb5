package dev.siphash.internal.sip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.siphash.internal.Output;
import dev.siphash.internal.batch.Batch;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Which messages of a batch are hashed side by side. The hashes cannot show that, as they are the same either way. */
class LaneChoiceTest {
    private static final long[] STATE = SipKernel.initialState(1, 2, false);

    /** Lanes take only the round counts from a kernel, so this is called just for the messages that have none. */
    private static final class Counter extends SipKernel {
        int oneByOne;

        Counter(int c) {
            super(c, c + 2, false);
        }

        @Override
        public long hashShort(long[] state, long low, long high, int length) {
            return ++oneByOne;
        }

        @Override
        public long finish(long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
            return ++oneByOne;
        }

        @Override
        public void absorb(long[] state, Object in, int offset, int length) {
            throw new AssertionError();
        }
    }

    @BeforeEach
    void lanesAreOnlyForX86() {
        assumeTrue(System.getProperty("os.arch").matches("amd64|x86_64"));
    }

    private static Arguments batch(String name, int c, int count, IntUnaryOperator length, int oneByOne) {
        return Arguments.of(name, c, IntStream.range(0, count).map(length).toArray(), oneByOne);
    }

    static Stream<Arguments> batches() {
        return Stream.of(
                batch("too few", 2, 47, i -> 32, 47),
                batch("just enough", 2, 48, i -> 32 + i % 8, 0),
                batch("too few left over", 2, 256 + 47, i -> 32, 47),
                batch("the longest of the fewest", 2, 48, i -> 55, 0),
                batch("too long for so few", 2, 55, i -> 56, 55),
                batch("the longest", 2, 128, i -> 135, 0),
                batch("too long", 2, 256, i -> 136, 256),
                batch("the longest for one round", 1, 128, i -> 71, 0),
                batch("too few of those", 1, 127, i -> 71, 127),
                batch("a sixteenth are long for one round", 1, 256, i -> i < 240 ? 7 : 72, 16),
                batch("more are long for one round", 1, 256, i -> i < 239 ? 7 : 72, 256),
                batch("too long for one round", 1, 256, i -> 72, 256),
                batch("mixed", 2, 512, i -> i % 2 == 0 ? 135 : i % 16, 0),
                batch("mixed, but no full block", 2, 255, i -> i % 64, 255),
                batch("mixed, and led by a long one", 2, 256, i -> i == 0 ? 136 : 8, 256),
                batch("seven longer than the rest", 2, 256, i -> i < 7 ? 64 : 8, 7),
                batch("eight longer than the rest", 2, 256, i -> i < 8 ? 64 : 8, 0),
                batch("an eighth are long", 2, 256, i -> i < 224 ? 7 : 500, 32),
                batch("more are long", 2, 256, i -> i < 223 ? 7 : 500, 256));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("batches")
    void messagesHaveLanesWhereThatPays(String name, int c, int[] lengths, int oneByOne) {
        Counter ofArrays = new Counter(c);
        byte[][] messages = IntStream.of(lengths).mapToObj(byte[]::new).toArray(byte[][]::new);
        Batch.hashArrays(ofArrays, STATE, messages, new long[lengths.length]);
        assertEquals(oneByOne, ofArrays.oneByOne);

        Counter ofParts = new Counter(c);
        int[] offsets = IntStream.concat(IntStream.of(0), IntStream.of(lengths)).toArray();
        Arrays.parallelPrefix(offsets, Integer::sum);
        Batch.hashParts(ofParts, STATE, new byte[offsets[lengths.length]], offsets, new long[lengths.length]);
        assertEquals(oneByOne, ofParts.oneByOne);
    }

    @ParameterizedTest
    @CsvSource({"47, 47", "48, 0", "303, 47", "304, 0"})
    void soDoLongs(int count, int oneByOne) {
        Counter counter = new Counter(2);
        Batch.hashLongs(counter, STATE, new long[count], new long[count]);
        assertEquals(oneByOne, counter.oneByOne);
    }
}
