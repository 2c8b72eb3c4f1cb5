package dev.siphash.collect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.annotation.JsonMerge;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.InstanceCreator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The Jackson and Gson recipes, under a flood of JSON. */
class JsonRecipesTest {
    private static final int COUNT = 1000;

    private static final String FLOOD = IntStream.range(0, COUNT)
                    .mapToObj(i -> "{\"x\": " + i + ", \"y\": " + -31 * i + "}")
                    .collect(Collectors.joining(",", "{\"cells\": [", "], "))
            + Tables.collidingStrings(COUNT).stream()
                    .collect(Collectors.joining("\": 1, \"", "\"names\": {\"", "\": 1}}"));

    record Cell(int x, int y) {}

    static class Initialised {
        public Set<Cell> cells = new SipHashSet<>();
        public Map<String, Integer> names = new SipHashMap<>();
    }

    static class Declared {
        public SipHashSet<Cell> cells;
        public SipHashMap<String, Integer> names;
    }

    static class Merged {
        @JsonMerge
        public Set<Cell> cells = new SipHashSet<>();

        @JsonMerge
        public Map<String, Integer> names = SipHashMap.ignoringAsciiCase();
    }

    private static void assertWithstood(Set<Cell> cells, Map<String, Integer> names) {
        assertEquals(List.of(COUNT, COUNT), List.of(cells.size(), names.size()));
        assertTrue(cells.contains(new Cell(2, -62)));
        for (Object collection : List.of(cells, names)) {
            assertTrue(Tables.isKeyed(collection) && Tables.longestChain(collection) < Tables.LIMIT);
        }
    }

    @Test
    void bothLibrariesReplaceWhatAFieldHolds() throws Exception {
        for (Initialised read : List.of(
                new ObjectMapper().readValue(FLOOD, Initialised.class),
                new Gson().fromJson(FLOOD, Initialised.class))) {
            assertInstanceOf(HashSet.class, read.cells);
            assertFalse(read.names instanceof SipHashMap);
        }
    }

    @Test
    void bothKeepADeclaredClass() throws Exception {
        for (Declared read : List.of(
                new ObjectMapper().readValue(FLOOD, Declared.class), new Gson().fromJson(FLOOD, Declared.class))) {
            assertWithstood(read.cells, read.names);
        }
    }

    @Test
    void jacksonDoesNotTakeANumberForAnExpectedSize() {
        for (String json : List.of("{\"cells\": 2000000000}", "{\"names\": 2000000000}")) {
            assertThrows(JsonMappingException.class, () -> new ObjectMapper().readValue(json, Declared.class));
        }
    }

    @Test
    void jacksonFillsAMergedField() throws Exception {
        Merged read = new ObjectMapper().readValue(FLOOD, Merged.class);
        assertWithstood(read.cells, read.names);
        assertEquals(1, read.names.get("bb" + "aa".repeat(16)));
    }

    @Test
    void jacksonTakesAMappingOfTheInterfaces() throws Exception {
        Initialised read = new ObjectMapper()
                .registerModule(new SimpleModule()
                        .addAbstractTypeMapping(Set.class, SipHashSet.class)
                        .addAbstractTypeMapping(Map.class, SipHashMap.class))
                .readValue(FLOOD, Initialised.class);
        assertWithstood(read.cells, read.names);
    }

    @Test
    void gsonTakesInstanceCreators() {
        Initialised read = new GsonBuilder()
                .registerTypeAdapter(Set.class, (InstanceCreator<Set<?>>) type -> new SipHashSet<>())
                .registerTypeAdapter(Map.class, (InstanceCreator<Map<?, ?>>) type -> new SipHashMap<>())
                .create()
                .fromJson(FLOOD, Initialised.class);
        assertWithstood(read.cells, read.names);
    }
}
