package dev.siphash.bench.report;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One round of one contender. Figures are for one operation, and NaN if not measured.
 *
 * @param best the ns in the fastest lap
 * @param mean the ns over all laps, and so with garbage collections
 * @param allocated the bytes allocated
 * @param counted what the benchmark itself counts, by name
 */
public record Sample(
        Run run, Contender contender, double best, double mean, double allocated, Map<String, Double> counted) {
    public enum Role {
        USUAL,
        /** A second entry of the same code, there to show the noise. */
        CONTROL,
        OTHER_BUILD
    }

    public record Run(int jdk, String machine, String section, int round) {}

    /** One benchmark with one set of parameters. Its {@code rivals} are ids. */
    public record Contender(
            String id, Map<String, String> params, Role role, String label, int row, List<String> rivals) {}

    /** Such as {@code MapBenchmark.get entries=20 keys=long map=HashMap}. */
    public static String id(String benchmark, Map<String, String> params) {
        return benchmark.replaceAll("^([a-z0-9]+\\.)+", "") + describe(params);
    }

    static String describe(Map<String, String> params) {
        return new TreeMap<>(params)
                .entrySet().stream().map(param -> " " + param).collect(Collectors.joining());
    }
}
