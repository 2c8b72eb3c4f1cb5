package dev.siphash.bench.run;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListenableFutureTask;
import com.google.common.util.concurrent.MoreExecutors;
import dev.siphash.bench.FloodBenchmark;
import dev.siphash.bench.report.Contender;
import dev.siphash.bench.report.Sample;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Times one contender in a JVM of its own, by JMH. A lap is a JMH iteration. */
final class Fork {
    private static final int WARM_UP_MILLIS = 20;
    private static final int LAPS = 150;

    /** Warm-up is in many pieces, so that C2 compiles JMH's loop whole, and has seen it end. */
    private record Pace(int warmUps, int laps) {
        static Pace of(Contender contender) {
            int entries = Integer.parseInt(contender.params().getOrDefault("entries", "0"));
            if (contender.className().equals(FloodBenchmark.class.getSimpleName())) {
                boolean quadratic = !contender.params().get("map").contains("Sip");
                return quadratic && entries > 8000 ? new Pace(0, 1) : new Pace(quadratic && entries > 2000 ? 1 : 10, 5);
            }
            if (contender.name().endsWith(".put") && entries > 200_000) {
                return new Pace(1, 4);
            }
            // These have much more code to compile, or calls of several milliseconds.
            return switch (contender.className()) {
                case "JobBenchmark" -> new Pace(20, 30);
                case "BatchBenchmark" -> new Pace(25, LAPS);
                case "ChannelBenchmark", "MacBenchmark" -> new Pace(12, LAPS);
                default -> new Pace(8, LAPS);
            };
        }
    }

    private Fork() {}

    static boolean runs(Contender contender) {
        return contender.unit().equals("ns") && !NativeLimit.runs(contender);
    }

    /** Forks that print or are profiled would garble each other's output, and with -f 0 they would share a JVM. */
    static boolean mustRunAlone(Options user) {
        return user.verbosity().hasValue()
                || !user.getProfilers().isEmpty()
                || user.getForkCount().orElse(1) == 0;
    }

    /** Adds JMH's own result to {@code results} when the entrant's is asked for. */
    static Heat.Entrant start(Contender contender, int round, Options user, List<RunResult> results)
            throws IOException {
        try (ServerSocket door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Options options = options(contender, user, door.getLocalPort());
            var fork = ListenableFutureTask.create(new Runner(options)::runSingle);
            closeWhenDone(fork, door);
            new Thread(fork).start();
            Callable<Sample> sample = () -> {
                results.add(fork.get());
                return sample(contender, round, fork.get());
            };
            try {
                Socket socket = door.accept();
                closeWhenDone(fork, socket);
                return new Heat.Entrant(socket.getInputStream(), socket.getOutputStream(), sample);
            } catch (SocketException closed) {
                return new Heat.Entrant(InputStream.nullInputStream(), OutputStream.nullOutputStream(), sample);
            }
        }
    }

    /** Or a fork that fails could be waited for without end. */
    private static void closeWhenDone(ListenableFuture<?> fork, Closeable link) {
        Callable<Void> close = () -> {
            link.close();
            return null;
        };
        Futures.whenAllComplete(fork).call(close, MoreExecutors.directExecutor());
    }

    private static Options options(Contender contender, Options user, int port) {
        Pace pace = Pace.of(contender);
        String name = Pattern.quote(Catalog.PACKAGE + contender.name()) + "$";
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(user)
                .include(name)
                .exclude("^(?!" + name + ")") // JMH adds the user's patterns to ours.
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(Math.min(1, user.getForkCount().orElse(1)))
                .warmupIterations(user.getWarmupIterations().orElse(pace.warmUps()))
                .warmupTime(user.getWarmupTime().orElse(TimeValue.milliseconds(WARM_UP_MILLIS)))
                .measurementIterations(user.getMeasurementIterations().orElse(pace.laps()))
                .measurementTime(user.getMeasurementTime().orElse(TimeValue.milliseconds(1)))
                .syncIterations(
                        user.shouldSyncIterations().orElse(user.getThreads().hasValue()))
                .verbosity(user.verbosity()
                        .orElse(user.getProfilers().isEmpty() ? VerboseMode.SILENT : VerboseMode.NORMAL))
                .addProfiler(Turns.class, "" + port)
                .addProfiler(CompilerWait.class)
                .addProfiler(AllocationProfiler.class)
                .shouldFailOnError(true);
        if (!user.getJvmArgsPrepend().hasValue() && !user.getJvmArgs().hasValue()) {
            options.jvmArgsPrepend(flags(contender));
        }
        contender.params().forEach((param, value) -> options.param(param, value));
        return options.build();
    }

    /**
     * A fixed heap, touched in advance. On a virtual machine the first touch of a page can cost more than the hash,
     * which would make every contender that allocates look several times slower than it is in a warm server.
     */
    private static String[] flags(Contender contender) {
        String heap = Integer.parseInt(contender.params().getOrDefault("entries", "0")) > 200_000 ? "512m" : "96m";
        List<String> flags = new ArrayList<>(List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch"));
        if (Runtime.version().feature() >= 24) { // Or every fork buries the progress in warnings about JMH's code.
            flags.add("--sun-misc-unsafe-memory-access=allow");
        }
        return flags.toArray(String[]::new);
    }

    private static Sample sample(Contender contender, int round, RunResult result) {
        double best = Double.POSITIVE_INFINITY;
        double nanos = 0;
        long operations = 0;
        for (IterationResult lap : result.getAggregatedResult().getIterationResults()) {
            best = Math.min(best, lap.getPrimaryResult().getScore());
            nanos += lap.getPrimaryResult().getScore() * lap.getMetadata().getMeasuredOps();
            operations += lap.getMetadata().getMeasuredOps();
        }
        Result<?> allocated = result.getSecondaryResults().get(AllocationProfiler.LABEL);
        return new Sample(
                contender, round, best, nanos / operations, allocated == null ? Double.NaN : allocated.getScore());
    }
}
