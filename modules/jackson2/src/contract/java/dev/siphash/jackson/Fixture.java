package dev.siphash.jackson;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.collect.ConcurrentSipHashMap;
import dev.siphash.collect.SipHashMap;
import dev.siphash.collect.SipHashSet;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Checks a mapper that has the module against one that has not. */
abstract class Fixture {
    final Mapper plain = mapper().build();
    final Mapper guarded = mapper().module().build();

    protected abstract Mapper.Builder mapper();

    /** A class that the standard funnel does not know. */
    static final class Point {
        static final AtomicInteger COMPARISONS = new AtomicInteger();

        public int x;
        public int y;

        @Override
        public boolean equals(Object other) {
            COMPARISONS.incrementAndGet();
            return other instanceof Point point && x == point.x && y == point.y;
        }

        @Override
        public int hashCode() {
            return 31 * x + y;
        }
    }

    /** Returns the value as plain lists, sets and maps, and collects each set and map that it really holds. */
    static Object contents(Object value, List<Object> tables) throws IllegalAccessException {
        if (value instanceof Map<?, ?> map) {
            tables.add(map);
            Map<Object, Object> copy = new HashMap<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                copy.put(contents(entry.getKey(), tables), contents(entry.getValue(), tables));
            }
            return copy;
        }
        Collection<Object> copy = value instanceof Set ? new HashSet<>() : new ArrayList<>();
        if (value instanceof Set) {
            tables.add(value);
        }
        if (value instanceof Collection<?> collection) {
            for (Object element : collection) {
                copy.add(contents(element, tables));
            }
        } else if (value != null && value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                copy.add(contents(Array.get(value, i), tables));
            }
        } else if (value != null && value.getClass().getName().startsWith(Fixture.class.getPackageName())) {
            copy.add(value.getClass());
            for (Field field : value.getClass().getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    copy.add(contents(field.get(value), tables));
                }
            }
        } else {
            return value;
        }
        return copy;
    }

    static boolean isOurs(Object table) {
        return table instanceof SipHashSet || table instanceof SipHashMap || table instanceof ConcurrentSipHashMap;
    }

    /** Both give equal values. The second holds so many of our tables, and so many others of the first's classes. */
    static void assertTables(Mapper plain, Mapper guarded, int ours, int others, String json, Type type)
            throws Exception {
        List<Object> before = new ArrayList<>();
        List<Object> after = new ArrayList<>();
        assertEquals(contents(plain.read(json, type), before), contents(guarded.read(json, type), after), json);
        List<Class<?>> left = after.stream()
                .filter(table -> !isOurs(table))
                .<Class<?>>map(Object::getClass)
                .toList();
        assertEquals(List.of(ours, others), List.of(after.size() - left.size(), left.size()), json);
        assertTrue(before.stream().map(Object::getClass).toList().containsAll(left), json);
    }

    void assertTables(int ours, int others, String json, Type type) throws Exception {
        assertTables(plain, guarded, ours, others, json, type);
    }
}
