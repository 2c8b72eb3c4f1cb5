package dev.siphash.jackson2;

import com.fasterxml.jackson.annotation.JsonTypeInfo.As;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper.DefaultTyping;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.siphash.Funnel;
import dev.siphash.collect.SipHashSet;
import dev.siphash.jackson.Mapper;
import dev.siphash.jackson.TypingContract;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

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

    static class Constant extends JsonDeserializer<Object> {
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
            var reader = new JsonDeserializer<Object>() {
                @Override
                public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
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
