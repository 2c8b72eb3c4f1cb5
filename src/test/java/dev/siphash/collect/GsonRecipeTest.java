package dev.siphash.collect;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonSyntaxException;
import com.google.gson.reflect.TypeToken;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The recipe for Gson, beside Gson with no recipe. Both read single quotes as double ones. */
class GsonRecipeTest {
    private static final Gson PLAIN = new Gson();

    private static Gson recipe;

    record Cell(int x, int y) {}

    record Kinds(
            List<Map<String, Set<Cell>>> nested,
            AbstractSet<Cell> set,
            AbstractMap<Long, Cell> map,
            ConcurrentMap<String, Cell> concurrent,
            HashSet<Cell> named,
            Object untyped) {}

    static final class Initialised {
        Set<Cell> cells = new SipHashSet<>();
    }

    @BeforeAll
    static void compileTheRecipe(@TempDir Path folder) throws Exception {
        recipe = new PageRecipe(folder, "Gson", "gson").run();
    }

    @Test
    void abstractTypesBecomeOursAtAnyDepthAndOthersStay() {
        String json = """
                {'nested': [{'b': [{'x': 1}, null], 'a': []}], 'set': [{}], 'map': {'1': {}}, 'concurrent': {'a': {}},
                 'named': [{}], 'untyped': {'a': 1}}""";
        Kinds read = recipe.fromJson(json, Kinds.class);
        assertEquals(PLAIN.fromJson(json, Kinds.class), read);
        assertEquals(PLAIN.toJson(PLAIN.fromJson(json, Kinds.class)), recipe.toJson(read));
        List.of(read.nested.get(0), read.map).forEach(map -> assertInstanceOf(SipHashMap.class, map));
        List.of(read.nested.get(0).get("b"), read.set).forEach(set -> assertInstanceOf(SipHashSet.class, set));
        assertInstanceOf(ConcurrentSipHashMap.class, read.concurrent);
        assertEquals(HashSet.class, read.named.getClass());
        assertFalse(read.untyped instanceof SipHashMap);
    }

    @Test
    void aFieldWithstandsAFloodHoweverOftenItIsSet() {
        String json = IntStream.range(0, 1100)
                .mapToObj(i -> "{'x': " + i + ", 'y': " + -31 * i + "}")
                .collect(joining(",", "{'cells': null, 'cells': [", "]}"));
        assertInstanceOf(HashSet.class, PLAIN.fromJson(json, Initialised.class).cells);
        Set<Cell> cells = recipe.fromJson(json, Initialised.class).cells;
        assertEquals(1100, cells.size());
        assertTrue(Tables.isKeyed(cells) && Tables.longestChain(cells) < Tables.LIMIT);
    }

    @Test
    void aRepeatedKeyIsStillRefused() {
        for (Gson gson : List.of(PLAIN, recipe)) {
            assertThrows(
                    JsonSyntaxException.class,
                    () -> gson.fromJson("{'a': 1, 'a': 2}", new TypeToken<Map<String, Integer>>() {}));
        }
    }
}
