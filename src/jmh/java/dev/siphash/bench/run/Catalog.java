package dev.siphash.bench.run;

import dev.siphash.bench.Label;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Everything that can be measured: JMH's list of benchmarks, and the C program's. */
final class Catalog {
    private static final List<Benchmark> ALL = Stream.concat(
                    BenchmarkList.defaultList().getAll(null, List.of()).stream().map(Catalog::describe),
                    NativeLimit.BENCHMARKS.stream())
            .sorted(Comparator.comparingInt(Benchmark::row))
            .toList();

    /**
     * @param name the class with its package, and the method
     * @param params the default values of each parameter
     * @param annotated the options that its annotations set
     */
    record Benchmark(
            String name,
            String label,
            int row,
            List<String> versus,
            Map<String, List<String>> params,
            Options annotated) {}

    private Catalog() {}

    /** Matches as JMH does, but refuses a pattern that matches nothing, so that a rename cannot empty a suite. */
    static List<Benchmark> matching(Collection<String> includes, Collection<String> excludes) {
        for (String pattern : includes) {
            if (ALL.stream().noneMatch(benchmark -> matches(benchmark, List.of(pattern)))) {
                throw new IllegalArgumentException("No suite or benchmark matches \"" + pattern + "\"");
            }
        }
        return ALL.stream()
                .filter(benchmark -> matches(benchmark, includes) && !matches(benchmark, excludes))
                .toList();
    }

    static Benchmark named(String name) {
        return matching(List.of(Pattern.quote(name) + "$"), List.of()).get(0);
    }

    private static boolean matches(Benchmark benchmark, Collection<String> patterns) {
        return patterns.stream()
                .anyMatch(pattern ->
                        Pattern.compile(pattern).matcher(benchmark.name()).find());
    }

    private static Benchmark describe(BenchmarkListEntry listed) {
        Map<String, List<String>> params = new TreeMap<>();
        listed.getParams().orElse(Map.of()).forEach((param, values) -> params.put(param, List.of(values)));
        Options annotated = new OptionsBuilder()
                .warmupIterations(listed.getWarmupIterations().orElse(Lane.WARM_UPS))
                .measurementIterations(listed.getMeasurementIterations().orElse(Lane.LAPS))
                .jvmArgsAppend(listed.getJvmArgsAppend().orElse(List.of()).toArray(String[]::new))
                .build();
        String name = listed.getUsername();
        String owner = listed.getUserClassQName();
        Label label = label(owner, name.substring(owner.length() + 1));
        if (label == null) {
            return new Benchmark(name, name, 0, List.of(), params, annotated);
        }
        List<String> versus = Arrays.stream(label.versus())
                .map(rival -> rival.contains(".") ? rival : owner + "." + rival)
                .toList();
        return new Benchmark(name, label.value(), label.row(), versus, params, annotated);
    }

    private static Label label(String owner, String method) {
        try {
            return Arrays.stream(Class.forName(owner, false, Label.class.getClassLoader())
                            .getMethods())
                    .filter(candidate -> candidate.getName().equals(method))
                    .findAny()
                    .orElseThrow(ClassNotFoundException::new)
                    .getAnnotation(Label.class);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("JMH's list of benchmarks is stale: run mvn clean", e);
        }
    }
}
