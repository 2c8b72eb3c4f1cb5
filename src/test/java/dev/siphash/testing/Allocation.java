package dev.siphash.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Counts the bytes that code allocates. */
public final class Allocation {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Allocation() {}

    public static long of(Runnable code) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        code.run();
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    /** Allows for what is made once, such as scratch space, and for vector code that C2 is compiling again. */
    public static void assertNone(Runnable code) {
        long bytes = of(code);
        for (int tries = 0; bytes != 0 && tries < 3000; tries++) {
            bytes = of(code);
        }
        assertEquals(0, bytes, "bytes allocated");
    }
}
