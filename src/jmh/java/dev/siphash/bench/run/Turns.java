package dev.siphash.bench.run;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.IterationType;

/** A JVM's side of a {@link Heat}. A case takes one turn to set up and warm up, and then one for every few laps. */
public final class Turns implements InternalProfiler {
    /** More than one, since the first lap of a turn finds the caches cold. */
    private static final int LAPS = 5;

    /** A large map takes this long to come back into the last-level cache. */
    private static final int LAPS_OF_LARGE_MAP = 20;

    private boolean hasBegun;
    private int laps;

    @Override
    public String getDescription() {
        return "Takes turns with the other contenders";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams lap) {
        if (!hasBegun) {
            hasBegun = true;
            awaitTurn();
        }
        boolean isLarge = benchmark.getParamsKeys().contains("entries")
                && Integer.parseInt(benchmark.getParam("entries")) > 50_000;
        if (lap.getType() == IterationType.MEASUREMENT && laps++ % (isLarge ? LAPS_OF_LARGE_MAP : LAPS) == 0) {
            awaitTurn();
        }
    }

    @Override
    public List<ScalarResult> afterIteration(BenchmarkParams benchmark, IterationParams lap, IterationResult result) {
        if (lap.getType() == IterationType.WARMUP) {
            awaitCompiler();
        } else if (laps == lap.getCount()) {
            awaitTurn(); // So that what it does next disturbs nobody's last laps.
            hasBegun = false;
            laps = 0;
        }
        return List.of();
    }

    private static void awaitTurn() {
        System.out.write(Heat.WANTS_TURN);
        System.out.flush();
        try {
            if (System.in.read() < 0) {
                Runtime.getRuntime().halt(1); // The run was stopped.
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** On Linux, lets C2 finish after each piece of warm-up, which can then be short however much it compiles. */
    private static void awaitCompiler() {
        File[] threads = new File("/proc/self/task").listFiles();
        for (File thread : threads == null ? new File[0] : threads) {
            for (int waits = 0; waits < 1000 && isCompiling(thread); waits++) {
                LockSupport.parkNanos(3_000_000);
            }
        }
    }

    private static boolean isCompiling(File thread) {
        try {
            return Files.readString(new File(thread, "stat").toPath()).contains("(C2 CompilerThre) R");
        } catch (IOException threadHasEnded) {
            return false;
        }
    }
}
