package dev.siphash.bench.run;

import dev.siphash.bench.report.ConsoleTable;
import dev.siphash.bench.report.Report;
import dev.siphash.bench.report.Results;
import dev.siphash.bench.report.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs a suite in rounds and reports on it. Each round gives every contender one fork, so that a slow spell of the
 * machine falls on all of them alike, as it would not if each took its forks in a row.
 */
public final class Main {
    private static final Path TARGET = Path.of("target");

    /**
     * A fixed heap, touched in advance. On a virtual machine the first touch of a page can cost more than the hash,
     * which would make every contender that allocates look several times slower than it is in a warm server.
     */
    private static final List<String> HEAP = List.of("-Xms96m", "-Xmx96m", "-XX:+AlwaysPreTouch");

    private final Suite suite;
    private final CommandLineOptions user;
    private final List<RunResult> jmhResults = new ArrayList<>();
    private final List<Sample> otherSamples = new ArrayList<>();
    private final long start = System.nanoTime();

    private Main(Suite suite, CommandLineOptions user) {
        this.suite = suite;
        this.user = user;
    }

    /** Takes a suite or a pattern, and then JMH options; or {@code report} or {@code publish} for the last run. */
    public static void main(String[] arguments) throws Exception {
        List<String> words =
                new ArrayList<>(List.of(String.join(" ", arguments).trim().split("\\s+")));
        String name = words.get(0).startsWith("-") ? "" : words.remove(0);
        if (!name.equals("report") && !name.equals("publish")) {
            Suite suite = Suite.named(name.isEmpty() ? "headline" : name);
            try {
                new Main(suite, new CommandLineOptions(words.toArray(String[]::new))).run();
            } catch (NoBenchmarksException e) {
                System.err.println("No suite or benchmark matches \"" + name + "\". See docs/benchmarks.md.");
                System.exit(2);
            }
        }
        Results results = Results.read(TARGET);
        System.out.println(ConsoleTable.of(results));
        Path page = Report.write(results, TARGET.resolve("report"));
        System.out.println("JMH's JSON is in " + TARGET.resolve(Results.JMH_FILE) + ", and the report in " + page);
        if (name.equals("publish")) {
            Report.publish(results, Path.of("docs"));
        }
    }

    private void run() throws Exception {
        Agreement.check();
        System.out.println("Contenders for the same function give the same tags.");
        boolean wantsNative = suite.groups().stream().anyMatch(Group::withNative);
        Optional<NativeLimit> limit = wantsNative ? NativeLimit.build(TARGET) : Optional.empty();
        if (suite.measuresMemory()) {
            otherSamples.addAll(Footprint.measure());
        }
        int rounds = Math.max(1, user.getForkCount().orElse(suite.rounds()));
        for (int round = 1; round <= rounds; round++) {
            for (Group group : suite.groups()) {
                for (Map<String, String> params : group.combinations(
                        (name, values) -> user.getParameter(name).orElse(values))) {
                    long seconds = (System.nanoTime() - start) / 1_000_000_000;
                    System.out.printf(
                            "[%d:%02d] round %d of %d: %s %s%n",
                            seconds / 60, seconds % 60, round, rounds, group.title(), params.isEmpty() ? "" : params);
                    runJmh(group, params);
                    if (group.withNative() && limit.isPresent()) {
                        int size = Integer.parseInt(params.get("size"));
                        otherSamples.addAll(
                                limit.get().run(group.nativePrefix(), size, suite.iterations(), suite.millis()));
                    }
                }
            }
            save();
        }
    }

    private void runJmh(Group group, Map<String, String> params) throws RunnerException {
        TimeValue time = TimeValue.milliseconds(suite.millis());
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(user)
                .include(group.pattern())
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(Math.min(1, user.getForkCount().orElse(1)))
                .warmupIterations(user.getWarmupIterations().orElse(group.slowCalls() ? 1 : suite.warmups()))
                .warmupTime(user.getWarmupTime().orElse(time))
                .measurementIterations(
                        user.getMeasurementIterations().orElse(group.slowCalls() ? 2 : suite.iterations()))
                .measurementTime(user.getMeasurementTime().orElse(time))
                .verbosity(user.verbosity()
                        .orElse(user.getProfilers().isEmpty() ? VerboseMode.SILENT : VerboseMode.NORMAL))
                .shouldFailOnError(true);
        if (user.getProfilers().stream()
                .noneMatch(profiler -> profiler.getKlass().equals("gc"))) {
            options.addProfiler(GCProfiler.class);
        }
        if (!user.getJvmArgsPrepend().hasValue() && !user.getJvmArgs().hasValue()) {
            options.jvmArgsPrepend(forkFlags());
        }
        params.forEach((name, value) -> options.param(name, value));
        jmhResults.addAll(new Runner(options.build()).run());
    }

    private static String[] forkFlags() {
        List<String> flags = new ArrayList<>(HEAP);
        if (Runtime.version().feature() >= 24) { // Or every fork buries the progress in warnings about JMH's code.
            flags.add("--sun-misc-unsafe-memory-access=allow");
        }
        return flags.toArray(String[]::new);
    }

    private void save() throws IOException {
        ResultFormatFactory.getInstance(
                        ResultFormatType.JSON, TARGET.resolve(Results.JMH_FILE).toString())
                .writeOut(jmhResults);
        Results.writeOthers(TARGET, otherSamples);
    }
}
