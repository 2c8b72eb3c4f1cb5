package keys;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.UnknownFieldSet;
import dev.siphash.Funnel;
import dev.siphash.collect.ConcurrentSipHashMap;
import dev.siphash.collect.SipHashMap;
import dev.siphash.collect.SipHashSet;
import dev.siphash.collect.TooManyCollisionsException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every generated class, in every table, alone and inside other keys. */
class GeneratedKeysTest {
    private static final int LIMIT = 1024;

    private static final List<String> HONEST =
            IntStream.range(0, 500).mapToObj(i -> "user " + i).toList();

    /** These have one hash code, and so have keys that differ only in them. */
    private static final List<String> COLLIDING = IntStream.range(2048, 2048 + LIMIT + 50)
            .mapToObj(i -> Integer.toBinaryString(i).replace("0", "Aa").replace("1", "BB"))
            .toList();

    record Login(String host, Object user) {}

    enum Place {
        ALONE(key -> key),
        IN_A_LIST(key -> List.of(1, key)),
        IN_A_RECORD(key -> new Login("example.org", key)),
        IN_A_LIST_IN_A_RECORD(key -> new Login("example.org", List.of(key)));

        final UnaryOperator<Object> wrap;

        Place(UnaryOperator<Object> wrap) {
            this.wrap = wrap;
        }
    }

    enum Table {
        SET(() -> new SipHashSet<>(Funnel.standard()), SipHashSet::new, SipHashSet::forAnyKey),
        MAP(
                () -> Collections.newSetFromMap(new SipHashMap<>(Funnel.standard())),
                () -> Collections.newSetFromMap(new SipHashMap<>()),
                funnel -> Collections.newSetFromMap(SipHashMap.forAnyKey(funnel))),
        CONCURRENT_MAP(
                () -> Collections.newSetFromMap(new ConcurrentSipHashMap<>(Funnel.standard())),
                () -> Collections.newSetFromMap(new ConcurrentSipHashMap<>()),
                funnel -> Collections.newSetFromMap(ConcurrentSipHashMap.forAnyKey(funnel)));

        final Supplier<Set<Object>> strict;
        final Supplier<Set<Object>> forAnyKey;
        final Function<Funnel<Object>, Set<Object>> withFunnel;

        Table(
                Supplier<Set<Object>> strict,
                Supplier<Set<Object>> forAnyKey,
                Function<Funnel<Object>, Set<Object>> withFunnel) {
            this.strict = strict;
            this.forAnyKey = forAnyKey;
            this.withFunnel = withFunnel;
        }
    }

    record Case(Generated generated, Place place, Table table) {
        Object key(String name) {
            return place.wrap.apply(generated.key(name));
        }

        Object equalKey(String name) {
            return place.wrap.apply(generated.equalKey(name));
        }

        void add(Set<Object> keys, List<String> names) {
            names.forEach(name -> assertTrue(keys.add(key(name)), name));
        }

        /** Finds each by an equal key, and then removes it. */
        void drain(Set<Object> keys, List<String> names) {
            names.forEach(name -> assertTrue(keys.contains(equalKey(name)) && !keys.add(equalKey(name)), name));
            names.forEach(name -> assertTrue(keys.remove(equalKey(name)) && !keys.contains(key(name)), name));
        }
    }

    static List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (Generated generated : Generated.values()) {
            for (Place place : Place.values()) {
                for (Table table : Table.values()) {
                    cases.add(new Case(generated, place, table));
                }
            }
        }
        return cases;
    }

    @ParameterizedTest
    @MethodSource("cases")
    void honestKeysAreFoundWithOrWithoutAFunnel(Case c) {
        for (Set<Object> keys : List.of(c.table.forAnyKey.get(), c.table.withFunnel.apply(c.generated.fields))) {
            c.add(keys, HONEST);
            assertEquals(HONEST.size(), keys.size());
            c.drain(keys, HONEST);
            assertEquals(0, keys.size());
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aFloodIsRefusedAtTheLimitAndLosesNoKey(Case c) {
        Set<Object> keys = c.table.forAnyKey.get();
        c.add(keys, HONEST);
        List<String> flood = new ArrayList<>();
        String message = assertThrows(TooManyCollisionsException.class, () -> {
                    for (String name : COLLIDING) {
                        keys.add(c.key(name));
                        flood.add(name);
                    }
                })
                .getMessage();

        assertEquals(LIMIT, flood.size());
        assertEquals(HONEST.size() + flood.size(), keys.size());
        assertFalse(keys.contains(c.key(COLLIDING.get(flood.size()))));
        assertTrue(message.contains(c.generated.type.getSimpleName()) && message.contains("addFields"), message);
        assertFalse(message.contains("AaAa") || message.contains("reader"), message);
        c.drain(keys, HONEST);
        c.add(keys, HONEST);
        c.drain(keys, flood);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aFunnelLiftsTheLimit(Case c) {
        Set<Integer> hashCodes = new SipHashSet<>();
        COLLIDING.forEach(name -> hashCodes.add(c.key(name).hashCode()));
        assertEquals(1, hashCodes.size());

        Set<Object> keys = c.table.withFunnel.apply(c.generated.fields);
        c.add(keys, HONEST);
        c.add(keys, COLLIDING);
        c.drain(keys, HONEST);
        c.drain(keys, COLLIDING);
        assertEquals(0, keys.size());
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aStrictTableRefusesTheClassAndNamesTheWayOut(Case c) {
        Set<Object> keys = c.table.strict.get();
        String message = assertThrows(IllegalArgumentException.class, () -> keys.add(c.key("Ada")))
                .getMessage();
        assertTrue(message.contains(c.generated.type.getSimpleName()) && message.contains("forAnyKey"), message);
        assertEquals(0, keys.size());
    }

    /** A message's {@code equals} also compares the fields that its schema lacks, which a sender is free to add. */
    @Test
    void unknownProtobufFieldsMeetTheLimitUnlessDiscarded() throws Exception {
        Set<Object> keys = SipHashSet.forAnyKey(Generated.PROTOBUF.fields);
        assertThrows(TooManyCollisionsException.class, () -> {
            for (long i = 1; i <= LIMIT + 1; i++) {
                var field = UnknownFieldSet.Field.newBuilder().addVarint(i << 32 | i); // Its hash code is 0.
                var unknown = UnknownFieldSet.newBuilder().addField(99, field.build());
                keys.add(
                        ProtoUser.newBuilder().setUnknownFields(unknown.build()).build());
            }
        });
        assertEquals(LIMIT, keys.size());

        var parser = DiscardUnknownFieldsParser.wrap(ProtoUser.parser());
        for (Object key : keys) {
            assertEquals(ProtoUser.getDefaultInstance(), parser.parseFrom(((ProtoUser) key).toByteString()));
        }
    }
}
