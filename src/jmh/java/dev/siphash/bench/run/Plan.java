package dev.siphash.bench.run;

import com.google.common.collect.Lists;
import dev.siphash.bench.report.Sample.Role;
import dev.siphash.bench.run.Catalog.Benchmark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;

/**
 * One JMH command line, as heats of lanes. Benchmarks with the same parameters make a heat, with a lane each. But where
 * maps are compared, each map has the lane, and goes through every method and size in it, as it would in a program.
 */
record Plan(List<List<Lane>> heats, int rounds) {
    private static final String MAP = "map";
    private static final String ENTRIES = "entries";
    private static final int ROUNDS = 3;

    static Plan of(String commandLine, Options user) throws CommandLineOptionException {
        Options command = new CommandLineOptions(commandLine.split(" "));
        List<String> excludes = new ArrayList<>(command.getExcludes());
        excludes.addAll(user.getExcludes());
        Map<Object, Map<Object, Lane>> heats = new LinkedHashMap<>();
        for (Benchmark benchmark : Catalog.matching(command.getIncludes(), excludes)) {
            for (Map<String, List<String>> params : combinations(benchmark, command, user)) {
                Map<String, List<String>> shared = new HashMap<>(params);
                Object map = shared.remove(MAP);
                Object owner = map == null ? "" : benchmark.name().replaceAll("\\w+$", "");
                if (!NativeLimit.runs(benchmark) || NativeLimit.takes(params)) {
                    heats.computeIfAbsent(List.of(owner, shared), first -> new LinkedHashMap<>())
                            .computeIfAbsent(
                                    map == null ? benchmark : map,
                                    first -> new Lane(new ArrayList<>(), params, Role.USUAL, command, user))
                            .benchmarks()
                            .add(benchmark);
                }
            }
        }
        int rounds = user.getForkCount().orAnother(command.getForkCount()).orElse(ROUNDS);
        return new Plan(
                heats.values().stream().map(heat -> List.copyOf(heat.values())).toList(), Math.max(1, rounds));
    }

    /** Enters the first Java contender twice, to show the noise. */
    Plan withControl() {
        List<List<Lane>> changed = new ArrayList<>(heats);
        if (!heats.isEmpty()) {
            changed.set(0, withTwins(heats.get(0), Role.CONTROL, 1));
        }
        return new Plan(changed, rounds);
    }

    /** Enters every Java contender a second time, on another build of the library. */
    Plan withOtherBuild() {
        return new Plan(
                heats.stream()
                        .map(heat -> withTwins(heat, Role.OTHER_BUILD, heat.size()))
                        .toList(),
                rounds);
    }

    private static List<Lane> withTwins(List<Lane> heat, Role role, int count) {
        List<Lane> lanes = new ArrayList<>(heat);
        heat.stream()
                .filter(lane -> !lane.isNative() && lane.role() == Role.USUAL)
                .limit(count)
                .forEach(lane -> lanes.add(lane.as(role)));
        return lanes;
    }

    /** Each has one value for every parameter, except that a map's sizes stay together. */
    private static List<Map<String, List<String>>> combinations(Benchmark benchmark, Options command, Options user) {
        List<List<Map.Entry<String, List<String>>>> choices = new ArrayList<>();
        benchmark.params().forEach((param, defaults) -> {
            List<String> values = List.copyOf(user.getParameter(param)
                    .orAnother(command.getParameter(param))
                    .orElse(defaults));
            choices.add(Lists.partition(values, param.equals(ENTRIES) ? values.size() : 1).stream()
                    .map(chosen -> Map.entry(param, chosen))
                    .toList());
        });
        List<Map<String, List<String>>> combinations = new ArrayList<>();
        for (var combination : Lists.cartesianProduct(choices)) {
            Map<String, List<String>> params = new TreeMap<>();
            combination.forEach(choice -> params.put(choice.getKey(), choice.getValue()));
            combinations.add(params);
        }
        return combinations;
    }
}
