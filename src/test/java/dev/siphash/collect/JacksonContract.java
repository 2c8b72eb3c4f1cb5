package dev.siphash.collect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonMerge;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeInfo.As;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.gson.reflect.TypeToken;
import java.io.File;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What both Jackson recipes promise besides. The two versions share their annotations. */
abstract class JacksonContract extends JsonContract {
    interface Writer {
        String write(Object value) throws Exception;
    }

    record Mapper(Reader reader, Writer writer) {}

    /** A mapper with default typing of all but final classes, which allows the JDK's and the tests' own. */
    abstract Mapper typing(As inclusion, boolean withRecipe);

    /** The recipe, and a deserializer under {@code SipHashSet} that gives an empty {@code HashSet}. */
    abstract Reader withOwnDeserializer();

    abstract Class<?> nodeClass();

    abstract int maxDepth();

    static class Merged {
        @JsonMerge
        public Set<Point> points = SipHashSet.forAnyKey();

        @JsonMerge
        public Map<String, Object> extra = SipHashMap.forAnyKey();
    }

    static class Created {
        final Set<Point> points;

        @JsonCreator
        Created(@JsonProperty("points") Set<Point> points, @JsonProperty("id") String id) {
            this.points = points;
        }
    }

    record Delegating(Map<String, Set<Point>> all) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Delegating {}
    }

    static class Options {
        @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
        public Set<Point> single;

        @JsonSetter(nulls = Nulls.AS_EMPTY)
        public Set<Point> emptySet;

        @JsonSetter(nulls = Nulls.AS_EMPTY)
        public Map<String, Point> emptyMap;

        @JsonIgnoreProperties("secret")
        @JsonSetter(contentNulls = Nulls.SKIP)
        public Map<String, Integer> filtered;

        @JsonUnwrapped
        public Box<Set<Point>> unwrapped;
    }

    static class AnyMethod {
        final List<Object> values = new ArrayList<>();

        @JsonAnySetter
        void set(String name, Object value) {
            values.add(value);
        }
    }

    static class AnyField {
        @JsonAnySetter
        public Map<String, Object> rest = SipHashMap.forAnyKey();
    }

    static class AnyNullField {
        @JsonAnySetter
        public Map<String, Object> rest;
    }

    static class AnyParameter {
        final Map<String, Object> rest;

        @JsonCreator
        AnyParameter(@JsonProperty("id") String id, @JsonAnySetter Map<String, Object> rest) {
            this.rest = rest;
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Polygon.class, name = "polygon"))
    interface Shape {}

    record Polygon(Set<Point> corners, Object style) implements Shape {}

    record ByClass(
            @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Object any) {}

    static class Typed {
        public Set<Point> set;
        public Collection<Point> collection;
        public Map<Long, Set<Point>> map;
        public ConcurrentMap<String, Point> concurrent;
        public Object any;
        public HashSet<Point> declared;
    }

    @Test
    void untypedValuesAreCovered() throws Exception {
        String json = "{'a': [1, 2.5, 1e400, 99999999999999999999, 'b', true, null, {}], 'c': {'d': 1, 'd': {}}}";
        for (Type type : List.of(Object.class, Serializable.class, Map.class)) {
            assertTables(4, 0, json, type);
        }
        assertTables(5, 0, "[" + json + "]", Set.class);
        assertTables(4, 0, "{'value': " + json + "}", Box.class);
    }

    @Test
    void theDeepestUntypedValuesStillParse() throws Exception {
        assertTables(maxDepth(), 0, "{'a': ".repeat(maxDepth()) + "1" + "}".repeat(maxDepth()), Object.class);
        String flood = Tables.collidingStrings(50).stream().collect(Collectors.joining("', '", "'", "'"));
        String deep = "[".repeat(400) + "]".repeat(400);
        assertTables(1, 0, "[" + deep + ", " + flood + ", [" + deep + "]]", Set.class);
    }

    @Test
    void keysThatTheStandardFunnelRefusesAreTaken() throws Exception {
        assertTables(1, 0, "[0, 1, 0]", new TypeToken<Set<Date>>() {}.getType());
        assertTables(1, 0, "['a', 'b']", new TypeToken<Set<File>>() {}.getType());
        assertTables(1, 0, "{'java.lang.String': 'a:b'}", new TypeToken<Map<Class<?>, URI>>() {}.getType());
        assertTables(
                1,
                0,
                "[{'a': 1}, [2], 3]",
                TypeToken.getParameterized(Set.class, nodeClass()).getType());
    }

    @Test
    void creatorsAreCovered() throws Exception {
        assertTables(1, 0, "{'points': [{}]}", Created.class);
        assertTables(1, 0, "{'points': null, 'points': [{}]}", Created.class);
        assertTables(2, 0, "{'a': [{}]}", Delegating.class);
    }

    @Test
    void aPropertysOptionsStillApply() throws Exception {
        assertTables(5, 0, """
                {'single': {'x': 1}, 'emptySet': null, 'emptyMap': null, 'filtered': {'secret': 1, 'a': null, 'b': 2},
                 'value': [{}]}""", Options.class);
    }

    @Test
    void aNullGetsPastMergingButNotPastTheRecipe() throws Exception {
        String json = "{'points': null, 'points': [{}], 'extra': null, 'extra': {}}";
        assertInstanceOf(HashSet.class, ((Merged) read(plain, json, Merged.class)).points);
        assertTables(2, 0, json, Merged.class);
    }

    @Test
    void anyUntypedValueMergesOverAnyOther() throws Exception {
        List<String> values = List.of("1", "'a'", "null", "[]", "[2]", "{}", "{'b': 1}", "{'b': {'c': 1}}");
        for (String old : values) {
            for (String update : values) {
                String json = "{'extra': {'a': " + old + "}, 'extra': {'a': " + update + "}}";
                // Plain Jackson can drop or garble an update of another kind, so it is shown that update alone.
                boolean replaces = old.charAt(0) != update.charAt(0);
                Object expected = read(plain, replaces ? "{'extra': {'a': " + update + "}}" : json, Merged.class);
                List<Object> tables = new ArrayList<>();
                assertEquals(
                        contents(expected, new ArrayList<>()),
                        contents(read(recipe, json, Merged.class), tables),
                        json);
                assertTrue(tables.stream().allMatch(JsonContract::takesAnyKey), json);
            }
        }
    }

    @Test
    void whatAnAnySetterIsGivenIsCovered() throws Exception {
        assertTables(1, 0, "{'a': {'b': 1}}", AnyMethod.class);
        assertTables(2, 0, "{'a': {'b': 1}}", AnyField.class);
        assertTables(1, 1, "{'a': {'b': 1}}", AnyNullField.class);
        assertTables(1, 1, "{'id': 'a', 'a': {'b': 1}}", AnyParameter.class);
    }

    @Test
    void subtypesAreCoveredWhereverTheirNameStands() throws Exception {
        Type shapes = new TypeToken<Set<Shape>>() {}.getType();
        assertTables(5, 0, """
                [{'kind': 'polygon', 'corners': [{}], 'style': {}},
                 {'corners': [{'x': 1}], 'style': {'a': 1}, 'kind': 'polygon'}]""", shapes);
    }

    @Test
    void aClassNamedUnderAnAnnotationIsTheOneMade() throws Exception {
        Reader reader = typing(As.PROPERTY, true).reader;
        var read = (ByClass) read(reader, "{'any': ['java.util.HashSet', ['a']]}", ByClass.class);
        assertInstanceOf(HashSet.class, read.any);
    }

    @Test
    void aDeserializerUnderOurClassIsUsedForTheInterface() throws Exception {
        assertInstanceOf(HashSet.class, read(withOwnDeserializer(), "[1]", Set.class));
    }

    @ParameterizedTest
    @EnumSource(names = {"WRAPPER_ARRAY", "WRAPPER_OBJECT", "PROPERTY"})
    void defaultTypingCannotChooseTheJdksTables(As inclusion) throws Exception {
        Mapper before = typing(inclusion, false);
        Mapper after = typing(inclusion, true);
        Typed value = new Typed();
        value.declared = new HashSet<>(List.of(new Point()));
        value.set = value.declared;
        value.collection = new LinkedHashSet<>(value.set);
        value.map = new LinkedHashMap<>(Map.of(1L, value.set));
        value.concurrent = new ConcurrentHashMap<>(Map.of("a", new Point()));
        value.any = new HashMap<>(Map.of("a", new HashSet<>(List.of(1L))));

        String json = before.writer.write(value);
        assertTables(before.reader, after.reader, 7, 1, json, Typed.class);
        assertTables(before.reader, after.reader, 2, 0, before.writer.write(value.any), Object.class);

        String rewritten = after.writer.write(after.reader.read(json, Typed.class));
        assertEquals(
                contents(value, new ArrayList<>()),
                contents(before.reader.read(rewritten, Typed.class), new ArrayList<>()));
    }

    @Test
    void defaultTypingStillAsksTheValidator() {
        Reader reader = typing(As.WRAPPER_ARRAY, true).reader;
        Exception refusal = assertThrows(Exception.class, () -> read(reader, "['java.io.File', 'a']", Object.class));
        assertTrue(refusal.getMessage().contains("denied"), refusal.getMessage());
    }
}
