package dev.siphash.collect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonSyntaxException;
import com.google.gson.reflect.TypeToken;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GsonRecipeTest extends JsonContract {
    private Gson gson;

    @BeforeAll
    void compileTheRecipe(@TempDir Path folder) throws Exception {
        PageRecipe page = new PageRecipe(folder, "json.md", "Gson", "gson");
        gson = page.run();
        plain = new Gson()::fromJson;
        recipe = gson::fromJson;
        recipeWithPoints = page.<Gson>run(POINTS)::fromJson;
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
