package dev.siphash.bench.run;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Benchmarks whose times are compared with each other, and so are run close together.
 *
 * @param pattern selects JMH benchmarks by name
 * @param sweeps parameters, of which each combination is run by itself, so that the contenders for it are adjacent
 * @param nativePrefix names the samples of the native program, which runs at each size too; empty if it does not
 * @param slowCalls whether one call outlasts an iteration, so that one warm-up and two measured calls must do
 */
record Group(String pattern, Map<String, List<String>> sweeps, String nativePrefix, boolean slowCalls) {
    /** Takes sweeps as {@code name=a,b,c}. */
    static Group of(String pattern, String... sweeps) {
        Map<String, List<String>> parsed = new LinkedHashMap<>();
        for (String sweep : sweeps) {
            String[] nameAndValues = sweep.split("=");
            parsed.put(nameAndValues[0], List.of(nameAndValues[1].split(",")));
        }
        return new Group("\\.(" + pattern + ")$", parsed, "", false);
    }

    Group andNative(String prefix) {
        return new Group(pattern, sweeps, prefix, slowCalls);
    }

    Group withSlowCalls() {
        return new Group(pattern, sweeps, nativePrefix, true);
    }

    boolean withNative() {
        return !nativePrefix.isEmpty();
    }

    /** The class part of the pattern. */
    String title() {
        return pattern.replaceFirst("^\\\\\\.\\((.*Benchmark)\\..*", "$1");
    }

    /** Every combination of the sweeps' values, after {@code choose} has had its say on each list. */
    List<Map<String, String>> combinations(BiFunction<String, List<String>, Collection<String>> choose) {
        List<Map<String, String>> combinations = List.of(Map.of());
        for (Map.Entry<String, List<String>> sweep : sweeps.entrySet()) {
            List<Map<String, String>> longer = new ArrayList<>();
            for (Map<String, String> start : combinations) {
                for (String value : choose.apply(sweep.getKey(), sweep.getValue())) {
                    Map<String, String> combination = new LinkedHashMap<>(start);
                    combination.put(sweep.getKey(), value);
                    longer.add(combination);
                }
            }
            combinations = longer;
        }
        return combinations;
    }
}
