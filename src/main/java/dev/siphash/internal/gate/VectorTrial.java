package dev.siphash.internal.gate;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Races a vector loop against its scalar twin on throwaway data. This warms the loop up, checks each of its answers
 * from the interpreter's to C2's, and finds out whether this JVM and CPU really run it well.
 *
 * @param exercise runs a loop on the data and returns its answers
 * @param clock gives nanoseconds
 */
record VectorTrial<T>(T scalar, BiFunction<T, byte[], long[]> exercise, LongSupplier clock) {
    static final String NO_FASTER = "the vector loop is no faster on this JVM and CPU";

    static final long PATIENCE_NANOS = 10_000_000_000L;

    /** On a busy machine time passes while neither the trial nor C2 runs, so giving up takes this many races too. */
    static final int PATIENCE_RACES = 30_000;

    /** A lead of so many races is not luck, and is enough calls for C2 to have compiled the whole method. */
    static final int LEAD_NEEDED = 1000;

    private static final int DATA_LENGTH = 8192;

    /** Why the loop should not be used, or null if it should. */
    @Nullable
    String objection(T vector) {
        SplittableRandom random = new SplittableRandom(0);
        byte[] data = new byte[DATA_LENGTH];
        long begin = clock.getAsLong();
        int lead = 0;
        for (long races = 1; lead < LEAD_NEEDED; races++) {
            random.nextBytes(data);
            long start = clock.getAsLong();
            long[] expected = exercise.apply(scalar, data);
            long middle = clock.getAsLong();
            long[] actual = exercise.apply(vector, data);
            long end = clock.getAsLong();
            if (!Arrays.equals(actual, expected)) {
                return "the vector loop gave a wrong answer";
            }
            if (end - begin > PATIENCE_NANOS && races >= PATIENCE_RACES) {
                return NO_FASTER;
            }
            lead = end - middle < middle - start ? lead + 1 : Math.max(lead - 1, 0);
        }
        return null;
    }
}
