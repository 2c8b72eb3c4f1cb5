package dev.siphash.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.Funnel;
import dev.siphash.collect.Opaque;
import dev.siphash.collect.SipHashMap;
import dev.siphash.collect.Tables;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Sequences of operations against LinkedHashMap, on tables of each policy that are quick, keyed, or turn part way. */
public final class MapFuzzer {
    private MapFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Script script = new Script(input);
        int range = 1 + script.below(256);
        // A funnel that ignores most of the key makes the long chains that a good one almost never does.
        int classes = script.below(2) == 0 ? range : 1 + script.below(8);
        int policy = script.below(6);
        // The shift decides at what size keys collide, and so whether and when a quick table turns.
        int shift = 16 + script.below(14);
        Map<Object, Integer> actual = switch (policy) {
            case 0, 1 -> new SipHashMap<>(Funnel.standard());
            case 2 -> new SipHashMap<>((key, sink) -> sink.putInt((Integer) key % classes));
            case 3 -> SipHashMap.forAnyKey(Opaque.BY_ID);
            default -> new SipHashMap<>();
        };
        Map<Object, Integer> expected = new LinkedHashMap<>();
        for (int step = 0; script.hasMore(); step++) {
            int id = script.below(range);
            Object key = id == 1 ? null : Tables.withQuickHash(id << shift | id);
            if (policy >= 3 && key != null) {
                Opaque opaque = new Opaque(policy == 5 ? id % classes : key.hashCode(), id);
                key = switch (id % 4) {
                    case 2 -> Collections.unmodifiableList(Arrays.asList(opaque)); // In doubt.
                    case 3 -> List.of(opaque);
                    default -> opaque;
                };
            }
            Function<Map<Object, Integer>, Object> operation = operation(script.below(22), key, script.below(5));
            assertEquals(operation.apply(expected), operation.apply(actual));
            if (step % 16 == 0 || !script.hasMore()) {
                assertEquals(List.copyOf(expected.entrySet()), List.copyOf(actual.entrySet()));
                assertTrue(expected.equals(actual));
                assertTrue(Tables.isKeyed(actual) || Tables.longestChain(actual) <= Tables.LIMIT);
            }
        }
    }

    private static Function<Map<Object, Integer>, Object> operation(int kind, Object key, int number) {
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
            case 16, 17 ->
                map -> {
                    if (map instanceof SipHashMap<Object, Integer> ours) {
                        return ours.putLast(key, value);
                    }
                    Integer old = map.remove(key);
                    map.put(key, value);
                    return old;
                };
            default -> map -> map.put(key, value);
        };
    }
}
