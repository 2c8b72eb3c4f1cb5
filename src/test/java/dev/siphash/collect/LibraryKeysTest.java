package dev.siphash.collect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.siphash.Funnel;
import java.io.File;
import java.sql.Timestamp;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Classes from the JDK and Jackson that the standard funnel does not know. Generated ones are in .ci/keys. */
class LibraryKeysTest {
    private static final List<String> COLLIDING = Tables.collidingStrings(1100);

    /** Each makes a new key on every call, and all its keys have one hash code. */
    static List<Named<IntFunction<Object>>> floods() {
        var nodes3 = tools.jackson.databind.node.JsonNodeFactory.instance;
        return List.of(
                Named.of("Dates in lists", i -> List.of(collidingDate(i))),
                Named.of("Files in lists", i -> List.of(new File(COLLIDING.get(i)))),
                Named.of("Jackson 2's text", i -> JsonNodeFactory.instance.textNode(COLLIDING.get(i))),
                Named.of(
                        "Jackson 2's object",
                        i -> JsonNodeFactory.instance.objectNode().put("a", COLLIDING.get(i))),
                Named.of("Jackson 3's array", i -> nodes3.arrayNode().add(COLLIDING.get(i))));
    }

    private static Date collidingDate(long i) {
        return new Date(i << 32 | i);
    }

    private static List<Set<Object>> tables(Funnel<Object> funnel) {
        return List.of(
                SipHashSet.forAnyKey(funnel),
                Collections.newSetFromMap(SipHashMap.forAnyKey(funnel)),
                Collections.newSetFromMap(ConcurrentSipHashMap.forAnyKey(funnel)));
    }

    /** Tables that a flood of lists has already turned keyed. */
    private static List<Set<Object>> flooded() {
        List<Set<Object>> tables = tables(Funnel.standard());
        tables.forEach(keys -> COLLIDING.forEach(text -> keys.add(List.of(text))));
        assertTrue(Tables.isKeyed(tables.get(0)));
        return tables;
    }

    @ParameterizedTest
    @MethodSource("floods")
    void collidingKeysAreHeldUpToTheLimit(IntFunction<Object> key) {
        for (Set<Object> keys : tables(Funnel.standard())) {
            String message = assertThrows(
                            TooManyCollisionsException.class,
                            () -> IntStream.range(0, COLLIDING.size())
                                    .mapToObj(key)
                                    .forEach(keys::add))
                    .getMessage();
            assertTrue(
                    message.contains(key.apply(0).getClass().getSimpleName()) && message.contains("addFields"),
                    message);
            assertEquals(1024, keys.size());
            assertTrue(IntStream.range(0, 1024).mapToObj(key).allMatch(keys::contains));
            assertFalse(keys.contains(key.apply(1024)));
        }
    }

    @ParameterizedTest
    @MethodSource("floods")
    void aStrictTableNamesTheWayOut(IntFunction<Object> key) {
        Set<Object> strict = new SipHashSet<>(Funnel.standard());
        String message = assertThrows(IllegalArgumentException.class, () -> strict.add(key.apply(0)))
                .getMessage();
        assertTrue(message.contains("forAnyKey"), message);
    }

    @Test
    void aFunnelLiftsTheLimitForDatesAndFiles() {
        Funnel<Object> funnel = Funnel.builder()
                .addFields(Date.class, Date::getTime)
                .addFields(File.class, File::getPath)
                .build();
        for (Set<Object> keys : tables(funnel)) {
            for (int i = 0; i < COLLIDING.size(); i++) {
                assertTrue(keys.add(List.of(collidingDate(i))) && keys.add(List.of(new File(COLLIDING.get(i)))));
            }
            assertTrue(keys.containsAll(List.of(List.of(collidingDate(7)), List.of(new File(COLLIDING.get(7) + "/")))));
        }
    }

    @Test
    void classesAreKeysInBothStates() {
        List<Class<?>> classes = List.of(String.class, int.class, int[].class, List.class, Thread.State.class);
        for (List<Set<Object>> tables : List.of(tables(Funnel.standard()), flooded())) {
            for (Set<Object> keys : tables) {
                keys.addAll(classes);
                assertTrue(keys.containsAll(classes) && !keys.contains(Integer.class));
            }
        }
    }

    @Test
    void equalKeysOfDifferentClassesOrOrdersAreFoundInBothStates() {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        for (List<Set<Object>> tables : List.of(tables(Funnel.standard()), flooded())) {
            for (Set<Object> keys : tables) {
                keys.addAll(
                        List.of(new Date(1000), nodes.objectNode().put("a", 1).put("b", 2)));
                assertTrue(keys.contains(new java.sql.Date(1000)));
                assertTrue(keys.contains(nodes.objectNode().put("b", 2).put("a", 1)));

                // A Date equals this Timestamp but not the reverse, and HashMap asks the key that is sought.
                assertFalse(keys.contains(new Timestamp(1000)));
                keys.add(new Timestamp(2000));
                assertTrue(keys.contains(new Date(2000)));
            }
        }
    }
}
