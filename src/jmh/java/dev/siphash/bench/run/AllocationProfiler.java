package dev.siphash.bench.run;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.IterationType;

/** Counts the bytes allocated in a fork's last lap. JMH's own profiler works around every lap, and disturbs them. */
public final class AllocationProfiler implements InternalProfiler {
    static final String LABEL = "allocated";

    /** JMH allocates less than this in a lap, but enough to show beside a slow operation that allocates nothing. */
    private static final long JMH_BYTES = 4096;

    private int laps;
    private long before = -1;

    @Override
    public String getDescription() {
        return "Bytes allocated for one operation";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams lap) {
        boolean isLast = lap.getType() == IterationType.MEASUREMENT && ++laps % lap.getCount() == 0;
        before = isLast ? allocatedByWorkers() : -1;
    }

    @Override
    public List<ScalarResult> afterIteration(BenchmarkParams benchmark, IterationParams lap, IterationResult result) {
        if (before <= 0) { // With no lap before this one, the count would hold the set-up.
            return List.of();
        }
        long bytes = allocatedByWorkers() - before;
        double each =
                bytes < JMH_BYTES ? 0 : (double) bytes / result.getMetadata().getAllOps();
        return List.of(new ScalarResult(LABEL, each, "B/op", AggregationPolicy.MAX));
    }

    private static long allocatedByWorkers() {
        ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return Arrays.stream(bean.getThreadInfo(bean.getAllThreadIds()))
                .filter(thread -> thread != null && thread.getThreadName().contains("jmh-worker"))
                .mapToLong(thread -> bean.getThreadAllocatedBytes(thread.getThreadId()))
                .sum();
    }
}
