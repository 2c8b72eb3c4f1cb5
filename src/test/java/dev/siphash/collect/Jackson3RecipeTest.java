package dev.siphash.collect;

import com.fasterxml.jackson.annotation.JsonTypeInfo.As;
import jackson3.AnyKeyTyping;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;

class Jackson3RecipeTest extends JacksonContract {
    private SimpleModule module;

    @BeforeAll
    void compileTheRecipe(@TempDir Path folder) throws Exception {
        PageRecipe page = new PageRecipe(folder, "json.md", "Jackson 3", "List.of(mapper, anyKey)");
        List<?> made = page.run();
        module = (SimpleModule) made.get(1);
        plain = reader(new JsonMapper());
        recipe = reader((ObjectMapper) made.get(0));
        recipeWithPoints = reader(page.<List<ObjectMapper>>run(POINTS).get(0));
    }

    private static Reader reader(ObjectMapper mapper) {
        return (json, type) -> mapper.readValue(json, mapper.constructType(type));
    }

    @Override
    Mapper typing(As inclusion, boolean withRecipe) {
        var validator = BasicPolymorphicTypeValidator.builder()
                .allowIfSubType("java.util.")
                .allowIfSubType(Long.class)
                .allowIfSubType(Typed.class)
                .allowIfSubType(Point.class)
                .build();
        JsonMapper.Builder builder = JsonMapper.builder().polymorphicTypeValidator(validator);
        if (withRecipe) {
            builder.addModule(module).setDefaultTyping(new AnyKeyTyping(validator, DefaultTyping.NON_FINAL, inclusion));
        } else {
            builder.activateDefaultTyping(validator, DefaultTyping.NON_FINAL, inclusion);
        }
        ObjectMapper mapper = builder.build();
        return new Mapper(reader(mapper), mapper::writeValueAsString);
    }

    @Override
    @SuppressWarnings({"unchecked", "rawtypes"})
    Reader withOwnDeserializer() {
        var own = new SimpleModule("own").addDeserializer((Class) SipHashSet.class, new ValueDeserializer<Object>() {
            @Override
            public Object deserialize(JsonParser in, DeserializationContext context) {
                in.skipChildren();
                return new HashSet<>();
            }
        });
        return reader(JsonMapper.builder().addModules(module, own).build());
    }

    @Override
    int maxDepth() {
        return StreamReadConstraints.DEFAULT_MAX_DEPTH;
    }

    @Override
    Class<?> nodeClass() {
        return JsonNode.class;
    }
}
