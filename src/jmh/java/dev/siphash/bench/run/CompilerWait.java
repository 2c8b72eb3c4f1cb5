package dev.siphash.bench.run;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.IterationType;

/** On Linux, lets C2 finish after each piece of warm-up, which can then be short however much there is to compile. */
public final class CompilerWait implements InternalProfiler {
    @Override
    public String getDescription() {
        return "Waits for C2 during warm-up";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams lap) {}

    @Override
    public List<ScalarResult> afterIteration(BenchmarkParams benchmark, IterationParams lap, IterationResult result) {
        File[] threads = lap.getType() == IterationType.WARMUP ? new File("/proc/self/task").listFiles() : null;
        for (File thread : threads == null ? new File[0] : threads) {
            for (int waits = 0; waits < 1000 && isCompiling(thread); waits++) {
                LockSupport.parkNanos(3_000_000);
            }
        }
        return List.of();
    }

    private static boolean isCompiling(File thread) {
        try {
            return Files.readString(new File(thread, "stat").toPath()).contains("(C2 CompilerThre) R");
        } catch (IOException threadHasEnded) {
            return false;
        }
    }
}
