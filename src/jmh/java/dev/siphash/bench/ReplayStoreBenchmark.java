package dev.siphash.bench;

import dev.siphash.auth.ReplayStore;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.time.Instant;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The memory and the pauses of the replay store in memory. */
public class ReplayStoreBenchmark {
    private static final long MAX_AGE_MILLIS = 30_000;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** What {@link #store} finds. JMH's own output adds these up over iterations and forks. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class StoreFigures {
        public double bytesPerLiveId;
        public long bytesWhenIdle;
        public double longestPauseInMicroseconds;
    }

    /**
     * Runs the default store for two lifetimes with 900,000 ids live, and then lets them all expire. Its own time means
     * nothing. A pause is in the thread's CPU time, which leaves out the collector and other processes.
     */
    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @Warmup(iterations = 1)
    @Measurement(iterations = 1)
    @Label("the store in memory")
    public void store(StoreFigures figures) {
        int perMillisecond = 30;
        long heapBefore = usedHeap();
        ReplayStore store = ReplayStore.inMemory(1_000_000);
        long worstNanos = 0;
        long requests = 2 * MAX_AGE_MILLIS * perMillisecond;
        for (long id = 0; id < requests; id++) {
            worstNanos = Math.max(worstNanos, nanosToAdd(store, id, id / perMillisecond));
        }
        figures.bytesPerLiveId = (double) (usedHeap() - heapBefore) / (MAX_AGE_MILLIS * perMillisecond);
        worstNanos = Math.max(worstNanos, nanosToAdd(store, requests, 4 * MAX_AGE_MILLIS));
        figures.bytesWhenIdle = usedHeap() - heapBefore;
        figures.longestPauseInMicroseconds = worstNanos / 1e3;
        Reference.reachabilityFence(store);
    }

    private static long nanosToAdd(ReplayStore store, long id, long millis) {
        byte[] bytes = ByteBuffer.allocate(16).putLong(id).array();
        Instant now = Instant.ofEpochMilli(millis);
        Instant until = now.plusMillis(MAX_AGE_MILLIS);
        long start = THREADS.getCurrentThreadCpuTime();
        if (!store.firstUse(bytes, now, until)) {
            throw new IllegalStateException("A new id was refused");
        }
        return THREADS.getCurrentThreadCpuTime() - start;
    }

    private static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
