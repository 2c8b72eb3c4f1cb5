package dev.siphash.bench;

import dev.siphash.SipHashKey;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** SipHash-2-4 of each message in a batch, with no JVM flag. Times are for the whole batch. */
@State(Scope.Thread)
@Warmup(iterations = 20)
public class BatchBenchmark {
    /** See {@link #lengths}. */
    @Param({"32", "1-64", "tiny", "skewed", "long"})
    public String batch;

    private final SipHashKey key = Inputs.sipKey();
    private Batch[] batches;
    private long[] out;
    private int next;

    /** The same messages in both forms. */
    private record Batch(byte[][] messages, byte[] data, int[] offsets) {
        static Batch of(int[] lengths) {
            int[] offsets =
                    IntStream.concat(IntStream.of(0), Arrays.stream(lengths)).toArray();
            Arrays.parallelPrefix(offsets, Integer::sum);
            byte[] data = Inputs.bytes(offsets[lengths.length]);
            byte[][] messages = new byte[lengths.length][];
            Arrays.setAll(messages, i -> Arrays.copyOfRange(data, offsets[i], offsets[i + 1]));
            return new Batch(messages, data, offsets);
        }
    }

    /** Where lengths vary, 64 batches take turns, so that the branch predictor cannot learn them. */
    @Setup
    public void setUp() {
        SplittableRandom random = new SplittableRandom(1);
        batches = new Batch[batch.matches("1-64|skewed") ? 64 : 1];
        Arrays.setAll(batches, i -> Batch.of(lengths(batch, 32, random).toArray()));
        out = new long[batches[0].messages.length];
    }

    /** Runs last, so that checking one form leaves no trace in the compiled code of another. */
    @TearDown
    public void check() {
        Batch last = batches[(next - 1) & (batches.length - 1)];
        Inputs.requireEqual(Arrays.stream(last.messages).mapToLong(key::hash).toArray(), out);
    }

    static IntStream lengths(String batch, int tinyLength, SplittableRandom random) {
        return switch (batch) {
            case "1-64" -> random.ints(1024, 1, 65);
            case "tiny" -> IntStream.of(tinyLength, tinyLength, tinyLength);
            // One in 64 is long, at a random place, so that every batch holds about the same number of bytes.
            case "skewed" ->
                IntStream.range(0, 16).flatMap(run -> {
                    int[] lengths = random.ints(64, 1, 17).toArray();
                    lengths[random.nextInt(64)] = 2048;
                    return Arrays.stream(lengths);
                });
            case "long" -> IntStream.range(0, 128).map(i -> 4096);
            default -> IntStream.range(0, 1024).map(i -> Integer.parseInt(batch));
        };
    }

    private Batch next() {
        return batches[next++ & (batches.length - 1)];
    }

    @Benchmark
    @Label(value = "a loop over arrays", row = 1)
    public long[] arraysLoop() {
        byte[][] messages = next().messages;
        for (int i = 0; i < messages.length; i++) {
            out[i] = key.hash(messages[i]);
        }
        return out;
    }

    @Benchmark
    @Label(
            value = "hashAll of arrays",
            row = 2,
            versus = {"arraysLoop", "Native.sodiumLoop"})
    public long[] arrays() {
        key.hashAll(next().messages, out);
        return out;
    }

    @Benchmark
    @Label(value = "a loop over offsets", row = 3)
    public long[] offsetsLoop() {
        Batch packed = next();
        for (int i = 0; i < out.length; i++) {
            out[i] = key.hash(packed.data, packed.offsets[i], packed.offsets[i + 1] - packed.offsets[i]);
        }
        return out;
    }

    @Benchmark
    @Label(value = "hashAll of offsets", row = 4, versus = "offsetsLoop")
    public long[] offsets() {
        Batch packed = next();
        key.hashAll(packed.data, packed.offsets, out);
        return out;
    }
}
