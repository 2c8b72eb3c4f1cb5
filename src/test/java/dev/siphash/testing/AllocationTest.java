package dev.siphash.testing;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationTest {
    /** Lets an array escape, so that the JIT compiler cannot remove it. */
    private volatile byte[] garbage;

    private int runs;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4096, 19_999})
    void seesOneArrayInSoManyRuns(int period) {
        assertThrows(AssertionError.class, () -> Allocation.assertNone(allocatingAt(run -> run % period == 0)));
    }

    @Test
    void seesArraysAtRandomTimes() {
        SplittableRandom random = new SplittableRandom(1);
        assertThrows(AssertionError.class, () -> Allocation.assertNone(allocatingAt(run -> random.nextInt(2000) == 0)));
    }

    @Test
    void allowsAWarmUpAndAFewLateAllocations() {
        Allocation.assertNone(allocatingAt(run -> run < 1000 || run == 15_000 || run == 30_000));
        assertTrue(runs > 50_000, "the streak began again after the last allocation");
    }

    private Runnable allocatingAt(IntPredicate when) {
        return () -> {
            if (when.test(runs++)) {
                garbage = new byte[1];
            }
        };
    }
}
