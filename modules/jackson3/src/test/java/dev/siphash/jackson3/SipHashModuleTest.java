package dev.siphash.jackson3;

import com.fasterxml.jackson.annotation.JsonTypeInfo.As;
import dev.siphash.Funnel;
import dev.siphash.collect.SipHashSet;
import dev.siphash.jackson.Mapper;
import dev.siphash.jackson.TypingContract;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;

/** The shared contract, under this version's names. */
class SipHashModuleTest extends TypingContract {
    private static final PolymorphicTypeValidator VALIDATOR = BasicPolymorphicTypeValidator.builder()
            .allowIfSubType("java.util.")
            .allowIfSubType("dev.siphash.")
            .allowIfSubType(Long.class)
            .build();

    @Override
    protected Mapper.Builder mapper() {
        return new Builder(JsonMapper.builder());
    }

    @Override
    protected int maxDepth() {
        return StreamReadConstraints.DEFAULT_MAX_DEPTH;
    }

    @Override
    protected Class<?> nodeClass() {
        return JsonNode.class;
    }

    @Override
    protected Class<?> ownReadersClass() {
        return OwnReaders.class;
    }

    public static class OwnReaders {
        @JsonDeserialize(keyUsing = Lengths.class)
        public Map<Object, Object> map;

        @JsonDeserialize(keyAs = Locale.class, contentAs = Long.class)
        public Map<Object, Object> refined;

        @JsonDeserialize(contentAs = Locale.class)
        public Set<Object> refinedSet;

        @JsonDeserialize(contentUsing = Constant.class)
        public Set<Object> set;

        public Set<Object> plainSet;
    }

    static class Constant extends ValueDeserializer<Object> {
        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) {
            return "constant";
        }
    }

    static class Lengths extends KeyDeserializer {
        @Override
        public Object deserializeKey(String key, DeserializationContext context) {
            return key.length();
        }
    }

    private record Builder(JsonMapper.Builder jackson) implements Mapper.Builder {
        @Override
        public Builder module() {
            return new Builder(jackson.addModule(new SipHashModule()));
        }

        @Override
        public Builder module(Funnel<Object> keys) {
            return new Builder(jackson.addModule(new SipHashModule(keys)));
        }

        @Override
        public Builder foundModules() {
            return new Builder(jackson.findAndAddModules());
        }

        @Override
        public Builder typing(String appliesTo, As inclusion) {
            return new Builder(jackson.activateDefaultTyping(VALIDATOR, DefaultTyping.valueOf(appliesTo), inclusion));
        }

        @Override
        public Builder annotatedTyping() {
            return new Builder(jackson.polymorphicTypeValidator(VALIDATOR));
        }

        @Override
        @SuppressWarnings({"unchecked", "rawtypes"})
        public Builder ownSetReader() {
            var reader = new ValueDeserializer<Object>() {
                @Override
                public Object deserialize(JsonParser in, DeserializationContext context) {
                    in.skipChildren();
                    return new HashSet<>();
                }
            };
            return new Builder(jackson.addModule(new SimpleModule().addDeserializer((Class) SipHashSet.class, reader)));
        }

        @Override
        public Mapper build() {
            return new Built(jackson.build());
        }
    }

    private record Built(JsonMapper jackson) implements Mapper {
        @Override
        public Object parse(String json, Type type) throws Exception {
            return jackson.readValue(json, jackson.constructType(type));
        }

        @Override
        public String write(Object value) throws Exception {
            return jackson.writeValueAsString(value);
        }

        @Override
        public String writeAsObject(Object value) throws Exception {
            return jackson.writerFor(Object.class).writeValueAsString(value);
        }
    }
}
