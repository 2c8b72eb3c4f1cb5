package dev.siphash.jackson;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeInfo.As;
import com.google.common.reflect.TypeToken;
import dev.siphash.collect.SipHashMap;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The module under default typing. With what it extends, this is all that both versions promise. */
public abstract class TypingContract extends AnnotationsContract {
    /** A class whose fields have {@code JsonDeserialize}, an annotation that the versions do not share. */
    protected abstract Class<?> ownReadersClass();

    record ByClass(
            @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object any) {}

    record ElementsByClass(
            @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Set<Object> set) {}

    static class Typed {
        public Set<Point> set;
        public Collection<Point> collection;
        public Map<URI, Set<Point>> map;
        public ConcurrentMap<URI, Point> concurrent;
        public Object any;
        public HashSet<Point> declared;
    }

    private Mapper typing(As inclusion) {
        return mapper().module().typing("NON_FINAL", inclusion).build();
    }

    @ParameterizedTest
    @EnumSource(names = {"WRAPPER_ARRAY", "WRAPPER_OBJECT", "PROPERTY"})
    void aSenderCannotChooseTheJdksTables(As inclusion) throws Exception {
        Typed value = new Typed();
        value.declared = new HashSet<>(List.of(new Point()));
        value.set = value.declared;
        value.collection = new LinkedHashSet<>(value.set);
        value.map = new LinkedHashMap<>(Map.of(URI.create("a"), value.set));
        value.concurrent = new ConcurrentHashMap<>(Map.of(URI.create("a"), new Point()));
        value.any = new HashMap<>(Map.of("a", new HashSet<>(List.of(1L))));

        Mapper before = mapper().typing("NON_FINAL", inclusion).build();
        String json = before.write(value);
        Mapper moduleLast = mapper().typing("NON_FINAL", inclusion).module().build();
        for (Mapper after : List.of(typing(inclusion), moduleLast)) {
            assertTables(before, after, 6, 2, json, Typed.class);
            assertTables(before, after, 1, 1, before.write(value.any), Object.class);

            String rewritten = after.write(after.read(json, Typed.class));
            assertFalse(rewritten.contains("SipHash"), rewritten);
            assertEquals(
                    contents(value, new ArrayList<>()),
                    contents(before.read(rewritten, Typed.class), new ArrayList<>()));
        }
    }

    @Test
    void norCanItChooseKeysThatFloodAMap() throws Exception {
        String json = "['java.util.HashMap<java.util.Locale,java.lang.Object>', {'en': 1}]";
        assertInstanceOf(SipHashMap.class, typing(As.WRAPPER_ARRAY).read(json, Object.class));
    }

    @Test
    void norCanItGetTheJdksTableByNamingNone() throws Exception {
        Type type = new TypeToken<Map<URI, Integer>>() {}.getType();
        for (As inclusion : List.of(As.WRAPPER_ARRAY, As.PROPERTY)) {
            assertInstanceOf(SipHashMap.class, typing(inclusion).read("{'a': 1}", type));
        }
    }

    @Test
    void onlyTheTypesThatTheTypingChoosesHaveNames() throws Exception {
        Mapper mapper =
                mapper().module().typing("JAVA_LANG_OBJECT", As.WRAPPER_ARRAY).build();
        String json = "{'set':[{'x':1,'y':2}],'any':['java.util.LinkedHashSet',['a']]}";
        Typed read = (Typed) mapper.read(json, Typed.class);
        assertTrue(isOurs(read.set) && isOurs(read.any));
        assertTrue(mapper.write(read).contains("\"set\":[{"));
        assertEquals("[\"java.util.LinkedHashSet\",[\"a\"]]", mapper.writeAsObject(read.any));
    }

    public static class Settings extends SipHashMap<String, Integer> {
        private static final long serialVersionUID = 1;
    }

    @Test
    void aSubclassOfOurTableKeepsItsName() throws Exception {
        Mapper mapper = typing(As.WRAPPER_ARRAY);
        Settings settings = new Settings();
        settings.put("a", 1);
        assertEquals(
                settings, assertInstanceOf(Settings.class, mapper.read(mapper.writeAsObject(settings), Object.class)));
        assertEquals("[\"java.util.LinkedHashMap\",{}]", mapper.writeAsObject(SipHashMap.ignoringAsciiCase()));
    }

    @Test
    void theValidatorIsStillAsked() {
        Mapper mapper = typing(As.WRAPPER_ARRAY);
        Exception refusal = assertThrows(Exception.class, () -> mapper.read("['java.io.File', 'a']", Object.class));
        assertTrue(refusal.getMessage().contains("denied"), refusal.getMessage());
        refusal = assertThrows(Exception.class, () -> mapper.read("['java.util.Absent', []]", Object.class));
        assertTrue(refusal.getMessage().contains("java.util.Absent"), refusal.getMessage());
    }

    @Test
    void aClassNamedUnderAnAnnotationIsTheOneMade() throws Exception {
        Mapper mapper = mapper().module()
                .annotatedTyping()
                .typing("NON_FINAL", As.PROPERTY)
                .build();
        var read = (ByClass) mapper.read("{'any': ['java.util.HashSet', ['a']]}", ByClass.class);
        assertInstanceOf(HashSet.class, read.any);
    }

    @Test
    void aFieldsOwnReadersStillApplyToItAlone() throws Exception {
        assertTables(5, 0, """
                {'map': {'ab': 1}, 'refined': {'en': 1}, 'refinedSet': ['en'],
                 'set': [1], 'plainSet': [1]}""", ownReadersClass());
        Mapper before =
                mapper().typing("OBJECT_AND_NON_CONCRETE", As.WRAPPER_ARRAY).build();
        Mapper after = mapper().module()
                .typing("OBJECT_AND_NON_CONCRETE", As.WRAPPER_ARRAY)
                .build();
        assertTables(before, after, 2, 0, """
                {'map': ['java.util.HashMap', {'ab': 1}],
                 'plainSet': ['java.util.HashSet', [1]]}""", ownReadersClass());
    }

    @Test
    void anAnnotationOnASetStillNamesItsElements() throws Exception {
        Mapper before = mapper().annotatedTyping().build();
        Mapper after = mapper().module().annotatedTyping().build();
        assertTables(before, after, 1, 0, "{'set': [['java.util.Locale', 'en']]}", ElementsByClass.class);
    }

    /** What release 1.2's recipes wrote, with their typing and without, through writerFor(Object.class) and not. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            WRAPPER_ARRAY | ["java.util.LinkedHashMap",{"a":["java.util.LinkedHashSet",["b"]]}]
            WRAPPER_ARRAY | {"a":["java.util.LinkedHashSet",["b"]]}
            WRAPPER_ARRAY | ["dev.siphash.collect.SipHashMap",{"a":["dev.siphash.collect.SipHashSet",["b"]]}]
            WRAPPER_ARRAY | {"a":["dev.siphash.collect.SipHashSet",["b"]]}
            WRAPPER_OBJECT | {"java.util.LinkedHashMap":{"a":{"java.util.LinkedHashSet":["b"]}}}
            WRAPPER_OBJECT | {"dev.siphash.collect.SipHashMap":{"a":{"dev.siphash.collect.SipHashSet":["b"]}}}
            PROPERTY | {"@class":"java.util.LinkedHashMap","a":["java.util.LinkedHashSet",["b"]]}
            PROPERTY | {"a":["java.util.LinkedHashSet",["b"]]}
            PROPERTY | {"@class":"dev.siphash.collect.SipHashMap","a":["dev.siphash.collect.SipHashSet",["b"]]}
            PROPERTY | {"a":["dev.siphash.collect.SipHashSet",["b"]]}
            """)
    void jsonThatWasStoredUnderTheRecipeStillOpens(As inclusion, String json) throws Exception {
        assertEquals(Map.of("a", Set.of("b")), typing(inclusion).read(json, Map.class));
    }
}
