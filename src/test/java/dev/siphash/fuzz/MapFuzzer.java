package dev.siphash.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.collect.SipHashMap;
import dev.siphash.collect.Tables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Sequences of map operations against LinkedHashMap, on tables that are quick, keyed, or turn part way. */
public final class MapFuzzer {
    private MapFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Script script = new Script(input);
        int range = 1 + script.below(256);
        // A funnel that ignores most of the key makes the long chains that a good one almost never does.
        int classes = script.below(2) == 0 ? range : 1 + script.below(8);
        boolean standard = script.below(3) > 0;
        // Under the standard funnel, the shift decides at what size keys collide, and so whether and when it turns.
        int shift = 16 + script.below(14);
        Map<Integer, Integer> actual =
                standard ? new SipHashMap<>() : new SipHashMap<>((key, sink) -> sink.putInt(key % classes));
        Map<Integer, Integer> expected = new LinkedHashMap<>();
        for (int step = 0; script.hasMore(); step++) {
            int id = script.below(range);
            Integer key = id == 1 ? null : Tables.withQuickHash(id << shift | id);
            Function<Map<Integer, Integer>, Object> operation = operation(script.below(20), key, script.below(5));
            assertEquals(operation.apply(expected), operation.apply(actual));
            if (step % 16 == 0 || !script.hasMore()) {
                assertEquals(List.copyOf(expected.entrySet()), List.copyOf(actual.entrySet()));
                assertTrue(expected.equals(actual));
                assertTrue(Tables.isKeyed(actual) || Tables.longestChain(actual) <= Tables.LIMIT);
            }
        }
    }

    private static Function<Map<Integer, Integer>, Object> operation(int kind, Integer key, int number) {
        Integer value = number == 0 ? null : number;
        return switch (kind) {
            case 0 -> map -> map.get(key);
            case 1 -> map -> List.of(map.containsKey(key), map.containsValue(value), map.size());
            case 2 -> map -> map.getOrDefault(key, -1);
            case 3, 4 -> map -> map.remove(key);
            case 5 -> map -> map.remove(key, value);
            case 6 -> map -> map.putIfAbsent(key, value);
            case 7 -> map -> map.replace(key, value);
            case 8 -> map -> map.replace(key, value, 1);
            case 9 -> map -> map.computeIfAbsent(key, k -> value);
            case 10 -> map -> map.computeIfPresent(key, (k, old) -> value);
            case 11 -> map -> map.compute(key, (k, old) -> Objects.equals(old, value) ? null : value);
            case 12 -> map -> map.merge(key, number, (old, given) -> old.equals(given) ? null : old + given);
            case 13 -> map -> key == null && map.values().removeIf(old -> Objects.equals(old, value));
            case 14 -> map -> map.values().remove(value);
            case 15 ->
                map -> {
                    if (key == null && value == null) {
                        map.clear();
                    }
                    return map.isEmpty();
                };
            default -> map -> map.put(key, value);
        };
    }
}
