package dev.siphash.bench.report;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * One benchmark with one set of parameters. It holds all that a report says of it, so a saved run outlives a rename.
 *
 * @param name the simple class name and the method
 * @param rivals the ids of those that it is compared with, if the run has them
 * @param isControl whether it is the second entry of its only rival, there to show the noise
 */
public record Contender(
        String name, Map<String, String> params, String label, String unit, List<String> rivals, boolean isControl) {
    public static String id(String name, Map<String, String> params) {
        return (name + " " + describe(params)).strip();
    }

    /** Such as {@code entries=16 keys=long}, in the order of the names. */
    static String describe(Map<String, String> params) {
        return new TreeMap<>(params).entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
    }

    public String id() {
        return id(name, params) + (isControl ? " again" : "");
    }

    public Contender again() {
        return new Contender(name, params, label + ", again", unit, List.of(id()), true);
    }

    public String className() {
        return name.substring(0, name.indexOf('.'));
    }
}
