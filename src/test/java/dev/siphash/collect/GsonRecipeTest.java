package dev.siphash.collect;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonSyntaxException;
import com.google.gson.reflect.TypeToken;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What the Gson recipe promises, checked against Gson with no recipe. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GsonRecipeTest {
    interface Reader {
        Object read(String json, Type type) throws Exception;
    }

    Reader plain;
    Reader recipe;
    Gson gson;

    record Cell(int x, int y) {}

    /** A class that the standard funnel does not know. */
    static final class Point {
        public int x;
        public int y;

        @Override
        public boolean equals(Object other) {
            return other instanceof Point point && x == point.x && y == point.y;
        }

        @Override
        public int hashCode() {
            return 31 * x + y;
        }
    }

    static class Initialised {
        public Set<Point> points = new SipHashSet<>();
        public Map<String, Integer> names = new SipHashMap<>();
    }

    static class Box<T> {
        public T value;
    }

    @SuppressWarnings("rawtypes")
    record Kinds(
            AbstractSet<Point> set,
            AbstractMap<Long, Point> map,
            ConcurrentMap<TimeUnit, Set<String>> concurrent,
            Set<? extends Point> wildcard,
            Set<Point>[] array,
            Set rawSet,
            Map rawMap) {}

    record Ours(SipHashSet<Point> set, SipHashMap<String, Point> map, ConcurrentSipHashMap<String, Point> concurrent) {}

    record Named(
            HashSet<Point> a,
            LinkedHashSet<Point> b,
            SortedSet<String> c,
            EnumSet<TimeUnit> d,
            HashMap<String, Set<Point>> e,
            LinkedHashMap<String, Integer> f,
            ConcurrentHashMap<String, Integer> g,
            SortedMap<String, Integer> h,
            EnumMap<TimeUnit, Integer> i) {}

    /** Single quotes stand for double ones. */
    static Object read(Reader reader, String json, Type type) throws Exception {
        return reader.read(json.replace('\'', '"'), type);
    }

    /** An array of points that have one hash code. */
    static String flood(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{'x': " + i + ", 'y': " + -31 * i + "}")
                .collect(joining(",", "[", "]"));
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
        } else if (value != null && value.getClass().getPackage() == GsonRecipeTest.class.getPackage()) {
            copy.add(value.getClass());
            for (Field field : value.getClass().getDeclaredFields()) {
                field.setAccessible(true);
                copy.add(contents(field.get(value), tables));
            }
        } else {
            return value;
        }
        return copy;
    }

    @SuppressWarnings("unchecked")
    static boolean takesAnyKey(Object table) {
        if (table instanceof SipHashSet<?> set) {
            return new SipHashSet<Object>(set).add(new Object());
        }
        return (table instanceof SipHashMap || table instanceof ConcurrentSipHashMap)
                && new SipHashMap<>((Map<Object, Object>) table).put(new Object(), 1) == null;
    }

    /** Both readers give equal values, and the recipe's holds so many of our tables and so many others. */
    static void assertTables(Reader plain, Reader recipe, int ours, int others, String json, Type type)
            throws Exception {
        List<Object> tables = new ArrayList<>();
        assertEquals(
                contents(read(plain, json, type), new ArrayList<>()), contents(read(recipe, json, type), tables), json);
        int found = (int) tables.stream().filter(GsonRecipeTest::takesAnyKey).count();
        assertEquals(List.of(ours, others), List.of(found, tables.size() - found), json);
    }

    void assertTables(int ours, int others, String json, Type type) throws Exception {
        assertTables(plain, recipe, ours, others, json, type);
    }

    @Test
    void withNoRecipeAFieldsTableIsReplaced() throws Exception {
        var read = (Initialised) read(plain, "{'points': [], 'names': {}}", Initialised.class);
        assertInstanceOf(HashSet.class, read.points);
        assertFalse(read.names instanceof SipHashMap);
    }

    @Test
    void rootValuesAreCovered() throws Exception {
        assertTables(1, 0, "[{'x': 1}, null, {'x': 1}]", new TypeToken<Set<Point>>() {}.getType());
        assertTables(1, 0, "['a', null, 'a']", new TypeToken<Set<String>>() {}.getType());
        assertTables(1, 0, "[[1], [2]]", new TypeToken<Set<int[]>>() {}.getType());
        assertTables(1, 0, "{'1': null, '2': {}}", new TypeToken<Map<Integer, Point>>() {}.getType());
        assertTables(1, 0, "[]", Set.class);
        assertTables(1, 0, "{}", Map.class);
        assertTables(0, 0, "null", Map.class);
    }

    @Test
    void fieldsAreCoveredHoweverOftenTheyAreSet() throws Exception {
        assertTables(2, 0, "{'points': [{'x': 1}], 'names': {'a': 1}}", Initialised.class);
        assertTables(2, 0, "{'points': null, 'points': [{'x': 1}], 'names': {'a': 1}, 'names': {}}", Initialised.class);
        assertTables(0, 0, "{'points': [], 'points': null, 'names': null}", Initialised.class);
    }

    @Test
    void nestedGenericsAreCovered() throws Exception {
        Type type = new TypeToken<Box<List<Map<String, Set<Set<Box<Map<Long, Point>>>>>>>>() {}.getType();
        assertTables(5, 0, "{'value': [{'a': [[{'value': {'1': {'y': 2}}}], []]}]}", type);
    }

    @Test
    void everyAbstractKindInARecordIsCovered() throws Exception {
        assertTables(8, 0, """
                {'set': [{}], 'map': {'1': {}}, 'concurrent': {'DAYS': ['a']}, 'wildcard': [{}], 'array': [[{}]],
                 'rawSet': [1, 'a', [true]], 'rawMap': {'a': 1.5}}""", Kinds.class);
    }

    @Test
    void ourOwnClassesTakeAnyKey() throws Exception {
        var read = (Ours) read(recipe, "{'set': [{'x': 1}], 'map': {'a': {}}, 'concurrent': {'a': {}}}", Ours.class);
        assertTrue(List.of(read.set, read.map, read.concurrent).stream().allMatch(GsonRecipeTest::takesAnyKey));
        assertEquals(List.of(1, 1, 1), List.of(read.set.size(), read.map.size(), read.concurrent.size()));
        for (String json : List.of("{'set': 2000000000}", "{'map': 2000000000}", "{'concurrent': 2000000000}")) {
            assertThrows(Exception.class, () -> read(recipe, json, Ours.class), "A number is no expected size");
            assertThrows(Exception.class, () -> read(plain, json, Ours.class), "A number is no expected size");
        }
    }

    @Test
    void theJdksOwnClassesStayAsDeclared() throws Exception {
        assertTables(1, 9, """
                {'a': [{}], 'b': [{}], 'c': ['a'], 'd': ['DAYS'], 'e': {'a': [{}]}, 'f': {'a': 1}, 'g': {'a': 1},
                 'h': {'a': 1}, 'i': {'DAYS': 1}}""", Named.class);
    }

    @Test
    void aFloodOfKnownKeysIsWithstood() throws Exception {
        String names = Tables.collidingStrings(1000).stream().collect(joining("': 1, '", "{'", "': 1}"));
        for (Object table : List.of(
                read(recipe, flood(1000), new TypeToken<Set<Cell>>() {}.getType()), read(recipe, names, Map.class))) {
            assertEquals(1000, table instanceof Set<?> set ? set.size() : ((Map<?, ?>) table).size());
            assertTrue(Tables.isKeyed(table) && Tables.longestChain(table) < Tables.LIMIT);
        }
    }

    @Test
    void aFloodOfUnknownKeysIsRefusedPastTheLimit() throws Exception {
        assertTables(1, 0, "{'names': null, 'points': " + flood(1024) + "}", Initialised.class);
        String json = "{'points': null, 'points': " + flood(1025) + "}";
        assertNotNull(read(plain, json, Initialised.class));
        Exception refusal = assertThrows(Exception.class, () -> read(recipe, json, Initialised.class));
        assertInstanceOf(TooManyCollisionsException.class, Throwables.getRootCause(refusal));
    }

    @BeforeAll
    void compileTheRecipe(@TempDir Path folder) throws Exception {
        PageRecipe page = new PageRecipe(folder, "Gson", "gson");
        gson = page.run();
        plain = new Gson()::fromJson;
        recipe = gson::fromJson;
    }

    @Test
    void mapsWrittenAsPairsAreCovered() throws Exception {
        assertTables(2, 0, "[[{'x': 1}, ['a']], [null, null]]", new TypeToken<Map<Point, Set<String>>>() {}.getType());
    }

    @Test
    void aRepeatedKeyIsStillRefused() {
        Type type = new TypeToken<Map<String, Integer>>() {}.getType();
        assertThrows(JsonSyntaxException.class, () -> read(plain, "{'a': 1, 'a': 2}", type));
        assertThrows(JsonSyntaxException.class, () -> read(recipe, "{'a': 1, 'a': 2}", type));
    }

    @Test
    void untypedObjectsStayGsonsOwn() throws Exception {
        assertTables(1, 1, "[{'a': 1}]", Set.class);
        assertTables(1, 0, "[{'a': 1}]", new TypeToken<Set<JsonElement>>() {}.getType());
        assertTables(0, 1, "{'a': 1}", Object.class);
    }

    @Test
    void whatWasReadIsWrittenAsBefore() {
        String json = "{\"points\":[{\"x\":2,\"y\":0},{\"x\":1,\"y\":0}],\"names\":{\"b\":1,\"a\":2}}";
        assertEquals(json, gson.toJson(gson.fromJson(json, Initialised.class)));
    }
}
