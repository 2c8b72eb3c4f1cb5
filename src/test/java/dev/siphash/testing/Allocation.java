package dev.siphash.testing;

import static org.junit.jupiter.api.Assertions.fail;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Counts the bytes that code allocates. */
public final class Allocation {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static final int STREAK = 20_000;
    private static final int MOST_CLEAN_RUNS = 20 * STREAK;
    private static final int MOST_ALLOCATING_RUNS = 3000;

    private Allocation() {}

    public static long of(Runnable code) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        code.run();
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    /** Passes once the code has run 20,000 times in a row without allocating, so occasional garbage fails it. */
    public static void assertNone(Runnable code) {
        assertNone(STREAK, code);
    }

    /**
     * The same with a shorter streak, for slow code. A run that allocates starts the streak again, which allows for
     * what is made once, such as scratch space, and for vector code that C2 is compiling again.
     */
    public static void assertNone(int streak, Runnable code) {
        int cleanRuns = 0;
        int allocatingRuns = 0;
        int inARow = 0;
        while (inARow < streak) {
            long bytes = of(code);
            if (bytes == 0) {
                cleanRuns++;
                inARow++;
            } else if (++allocatingRuns > MOST_ALLOCATING_RUNS || cleanRuns > MOST_CLEAN_RUNS) {
                fail("%d of %d runs allocated, the last of them %d bytes"
                        .formatted(allocatingRuns, allocatingRuns + cleanRuns, bytes));
            } else {
                inARow = 0;
            }
        }
    }
}
