package dev.siphash.bench.run;

import dev.siphash.bench.report.Sample.Role;
import dev.siphash.bench.run.Catalog.Benchmark;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.CompilerHints;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Optional;
import org.openjdk.jmh.util.Utils;

/**
 * One contender's process in a {@link Heat}. For Java it is a new JVM in which JMH runs, with the compiler hints that
 * JMH gives its own forks. JMH does not fork it, since its forks have no pipe to take turns by and run one case each.
 *
 * @param command the suite's options, which override the annotations
 * @param user the user's options, which override both
 */
record Lane(List<Benchmark> benchmarks, Map<String, List<String>> params, Role role, Options command, Options user) {
    /** Warm-up is in many pieces, so that C2 compiles JMH's loop whole, and has seen it end. */
    static final int WARM_UPS = 8;

    static final int LAPS = 100;

    /** The new JVM begins here. Takes the file that holds its options. */
    public static void main(String[] arguments) throws Exception {
        try (var in = new ObjectInputStream(Files.newInputStream(Path.of(arguments[0])))) {
            new Runner((Options) in.readObject()).run();
        }
    }

    /** Contenders that print would garble each other's output, and most profilers need a fork that is JMH's own. */
    static boolean mustRunAlone(Options user) {
        return user.verbosity().hasValue() || !user.getProfilers().isEmpty();
    }

    Lane as(Role other) {
        return new Lane(benchmarks, params, other, command, user);
    }

    boolean isNative() {
        return NativeLimit.runs(benchmarks.get(0));
    }

    @Override
    public String toString() {
        return benchmarks.get(0).name() + " " + params + (role == Role.USUAL ? "" : " " + role);
    }

    /** The process leaves JMH's JSON in {@code result}. */
    Process start(String classPath, Path result) throws IOException {
        if (isNative()) {
            return NativeLimit.start(benchmarks.get(0), params, option(Options::getMeasurementIterations), result);
        }
        Path options = Path.of(result + ".options");
        try (var out = new ObjectOutputStream(Files.newOutputStream(options))) {
            out.writeObject(options(result));
        }
        List<String> java = new ArrayList<>(List.of(user.getJvm().orElse(Utils.getCurrentJvm())));
        if (!mustRunAlone(user)) {
            java.addAll(flags());
            CompilerHints.addCompilerHints(java);
        }
        java.addAll(List.of("-Djmh.ignoreLock=true", "-cp", classPath, Lane.class.getName(), options.toString()));
        return new ProcessBuilder(java)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private Options options(Path result) {
        String names = benchmarks.stream()
                .map(benchmark -> Pattern.quote(benchmark.name()))
                .collect(Collectors.joining("|", "(", ")$"));
        boolean alone = mustRunAlone(user);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .parent(user)
                .include(names)
                .exclude("^(?!" + names + ")") // JMH adds the user's patterns to ours.
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(alone ? 1 : 0)
                .jvmArgsPrepend()
                .jvmArgs(flags().toArray(String[]::new))
                .jvmArgsAppend()
                .warmupIterations(option(Options::getWarmupIterations))
                .warmupTime(user.getWarmupTime().orElse(TimeValue.milliseconds(20)))
                .measurementIterations(option(Options::getMeasurementIterations))
                .measurementTime(chosen(Options::getMeasurementTime).orElse(TimeValue.milliseconds(1)))
                .syncIterations(
                        user.shouldSyncIterations().orElse(user.getThreads().hasValue()))
                .verbosity(user.verbosity().orElse(alone ? VerboseMode.NORMAL : VerboseMode.SILENT))
                .resultFormat(ResultFormatType.JSON)
                .result(result.toString())
                .shouldFailOnError(true);
        if (!alone) {
            options.addProfiler(Turns.class).addProfiler("gc");
        }
        params.forEach((param, values) -> options.param(param, values.toArray(String[]::new)));
        return options.build();
    }

    /**
     * A fixed heap, touched in advance. On a virtual machine the first touch of a page can cost more than the hash,
     * which would make every contender that allocates look several times slower than it is in a warm server.
     */
    private List<String> flags() {
        int entries = params.getOrDefault("entries", List.of()).stream()
                .map(Integer::valueOf)
                .reduce(0, Math::max);
        String heap = entries > 200_000 ? "1g" : entries > 50_000 ? "256m" : "96m";
        List<String> flags = new ArrayList<>(user.getJvmArgsPrepend()
                .orAnother(user.getJvmArgs())
                .orElse(List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch")));
        if (Runtime.version().feature() >= 24) { // Or every JVM buries the progress in warnings about JMH's code.
            flags.add("--sun-misc-unsafe-memory-access=allow");
        }
        flags.addAll(benchmarks.get(0).annotated().getJvmArgsAppend().get());
        flags.addAll(user.getJvmArgsAppend().orElse(List.of()));
        return flags;
    }

    private <T> Optional<T> chosen(Function<Options, Optional<T>> option) {
        return option.apply(user).orAnother(option.apply(command));
    }

    private int option(Function<Options, Optional<Integer>> count) {
        return chosen(count)
                .orAnother(count.apply(benchmarks.get(0).annotated()))
                .get();
    }
}
