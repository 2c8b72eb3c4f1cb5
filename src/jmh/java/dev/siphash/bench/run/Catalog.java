package dev.siphash.bench.run;

import dev.siphash.bench.Label;
import dev.siphash.bench.Maps;
import dev.siphash.bench.report.Contender;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;

/** Everything that can be measured: JMH's benchmarks, the native program's, and the counts of bytes. */
final class Catalog {
    static final String PACKAGE = "dev.siphash.bench.";
    static final Map<String, Entry> ALL = load();

    /** Has the default values of each parameter. Its name and those in {@code versus} are {@code Class.method}. */
    record Entry(String name, String label, String unit, List<String> versus, Map<String, List<String>> params) {}

    private Catalog() {}

    private static Map<String, Entry> load() {
        List<Entry> entries = new ArrayList<>(NativeLimit.ENTRIES);
        entries.addAll(ByteCounts.ENTRIES);
        BenchmarkList.defaultList().getAll(null, List.of()).forEach(listed -> entries.add(entry(listed)));
        Map<String, Entry> byName = new TreeMap<>();
        entries.forEach(entry -> byName.put(entry.name(), entry));
        return byName;
    }

    private static Entry entry(BenchmarkListEntry listed) {
        String name = listed.getUsername().substring(PACKAGE.length());
        Map<String, List<String>> params = new TreeMap<>();
        listed.getParams().orElse(Map.of()).forEach((param, values) -> params.put(param, List.of(values)));
        Label label = method(name).getAnnotation(Label.class);
        if (label == null) {
            return new Entry(name, name, "ns", List.of(), params);
        }
        return new Entry(name, label.value(), "ns", qualify(name.split("\\.")[0], label.versus()), params);
    }

    static List<String> qualify(String className, String... methods) {
        return Arrays.stream(methods)
                .map(name -> name.contains(".") ? name : className + "." + name)
                .toList();
    }

    static Method method(String name) {
        String[] parts = name.split("\\.");
        try {
            return Arrays.stream(Class.forName(PACKAGE + parts[0]).getMethods())
                    .filter(method -> method.getName().equals(parts[1]))
                    .findAny()
                    .orElseThrow();
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("JMH's list of benchmarks is stale: run mvn clean", e);
        }
    }

    /** Throws, so that a renamed benchmark cannot slip out of a suite or a comparison. */
    static Entry named(String name) {
        if (!ALL.containsKey(name)) {
            throw new IllegalArgumentException("There is no benchmark " + name);
        }
        return ALL.get(name);
    }

    /** One for each combination of the parameters' values, after {@code choose} has had its say on each list. */
    static List<Contender> contenders(Entry entry, BiFunction<String, List<String>, List<String>> choose) {
        List<Map<String, String>> combinations = List.of(Map.of());
        for (String param : entry.params().keySet()) {
            List<String> values = choose.apply(param, entry.params().get(param));
            combinations = combinations.stream()
                    .flatMap(start -> values.stream().map(value -> with(start, param, value)))
                    .toList();
        }
        return combinations.stream()
                .map(params ->
                        new Contender(entry.name(), params, entry.label(), entry.unit(), rivals(entry, params), false))
                .toList();
    }

    private static List<String> rivals(Entry entry, Map<String, String> params) {
        List<String> ids = new ArrayList<>();
        entry.versus().forEach(name -> ids.add(Contender.id(named(name).name(), params)));
        for (String map : Maps.RIVALS.getOrDefault(params.getOrDefault("map", ""), List.of())) {
            ids.add(Contender.id(entry.name(), with(params, "map", map)));
        }
        return ids;
    }

    static Map<String, String> with(Map<String, String> params, String name, String value) {
        Map<String, String> changed = new HashMap<>(params);
        changed.put(name, value);
        return changed;
    }
}
