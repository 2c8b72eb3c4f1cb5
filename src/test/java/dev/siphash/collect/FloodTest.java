package dev.siphash.collect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.Funnel;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts equals calls and probes, never time. */
class FloodTest {
    private static final int BITS = 13;
    private static final int COUNT = 1 << BITS;

    private record Name(String text) {}

    /** Is hashed as its value, and counts comparisons. */
    private record Counted(Object value, AtomicLong comparisons) {
        static final Funnel<Counted> FUNNEL =
                (counted, sink) -> Funnel.standard().funnel(counted.value, sink);

        @Override
        public boolean equals(Object other) {
            comparisons.incrementAndGet();
            return value.equals(((Counted) other).value);
        }

        @Override
        public int hashCode() {
            return value.hashCode();
        }
    }

    /** Spells {@code i} in binary with two values. */
    private static <T> List<T> spell(int i, T zero, T one) {
        return IntStream.range(0, BITS)
                .mapToObj(bit -> (i >> bit & 1) == 0 ? zero : one)
                .toList();
    }

    private static Object cutText(int i) {
        return List.of(("a" + String.join("", spell(i, "a", ",a"))).split(","));
    }

    private static Object nesting(int i) {
        Object nested = 1;
        for (boolean left : spell(i, false, true)) {
            nested = left ? List.of(nested, 0) : List.of(0, nested);
        }
        return nested;
    }

    static Stream<IntFunction<Object>> attacks() {
        return Stream.of(
                i -> new Name(String.join("", spell(i, "Aa", "BB"))),
                i -> String.join("", spell(i, "Aa", "BB")),
                i -> List.of(i, -31 * i),
                i -> (long) i << 32 | i,
                i -> i << 16,
                i -> String.join("", spell(i, "\ud800", "\ud801")),
                i -> new Name(String.join("", spell(i, "\udc00", "?"))),
                FloodTest::cutText,
                FloodTest::nesting,
                i -> spell(i, 0, 0L),
                i -> spell(i, (short) 0, '\0'),
                i -> spell(i, 1f, 1d),
                i -> spell(i, List.of(), Optional.empty()));
    }

    private static long comparisonsToFill(Map<Counted, Integer> map, IntFunction<Object> attack, int count) {
        AtomicLong comparisons = new AtomicLong();
        IntStream.range(0, count).forEach(i -> map.put(new Counted(attack.apply(i), comparisons), i));
        IntStream.range(0, count).forEach(i -> assertEquals(i, map.get(new Counted(attack.apply(i), comparisons))));
        return comparisons.get();
    }

    @Test
    void theCounterSeesHashMapFlooded() {
        assertTrue(comparisonsToFill(new HashMap<>(), i -> List.of(i, -31 * i), 1000) > 200_000);
    }

    @ParameterizedTest
    @MethodSource("attacks")
    void collidingKeysCostAboutOneComparisonALookup(IntFunction<Object> attack) {
        assertTrue(comparisonsToFill(new SipHashMap<>(Counted.FUNNEL), attack, COUNT) < COUNT + 20);
        assertTrue(comparisonsToFill(new ConcurrentSipHashMap<>(Counted.FUNNEL), attack, COUNT) < COUNT + 20);
    }

    @ParameterizedTest
    @MethodSource("attacks")
    void collidingKeysTakeFewProbes(IntFunction<Object> attack) throws ReflectiveOperationException {
        SipHashSet<Object> set = new SipHashSet<>();
        IntStream.range(0, COUNT).mapToObj(attack).forEach(set::add);
        assertEquals(COUNT, set.size());
        assertFewProbes(set.table);
    }

    @Test
    void keysOfDifferentTypesWithTheSameBytesHashApart() {
        OrderedTable<Object, ?> table = new SipHashSet<>().table;
        assertNotEquals(table.hash("aaaa"), table.hash(0x61616161));
        assertNotEquals(table.hash("aaaaaaaa"), table.hash(0x6161616161616161L));
        assertNotEquals(table.hash("\1\1\t"), table.hash(true));
    }

    @Test
    void pouringOneMapIntoAnotherStaysLinear() throws ReflectiveOperationException {
        for (Map<Integer, Integer> source :
                List.<Map<Integer, Integer>>of(new SipHashMap<>(), new ConcurrentSipHashMap<>())) {
            IntStream.range(0, 8 * COUNT).forEach(i -> source.put(i, i));
            SipHashMap<Integer, Integer> target = new SipHashMap<>();
            for (Integer key : source.keySet()) {
                target.put(key, key);
                if (target.size() % COUNT == 0) {
                    assertFewProbes(target.table);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void churnNeitherLeaksNorRebuildsOften(int pinned) throws ReflectiveOperationException {
        SipHashMap<Integer, Integer> map = new SipHashMap<>();
        long copied = 0;
        int[] hashes = null;
        int inserts = 40 * COUNT;
        for (int i = 0; i < inserts; i++) {
            map.put(i, i);
            if (map.size() == COUNT) {
                Iterator<Integer> eldest = map.keySet().iterator();
                IntStream.range(0, pinned).forEach(unused -> eldest.next());
                assertEquals(i - COUNT + 1 + pinned, eldest.next());
                eldest.remove();
            }
            if (hashes != array(map.table, "hashes")) {
                hashes = array(map.table, "hashes");
                copied += hashes.length;
                assertTrue(hashes.length <= 2 * COUNT);
            }
        }
        assertTrue(copied < 5L * inserts, "copied " + copied);
        assertFewProbes(map.table);
    }

    @Test
    void aPresizedTableIsBuiltOnceAndShrinksLater() throws ReflectiveOperationException {
        SipHashSet<Integer> set = new SipHashSet<>(1000);
        set.add(0);
        int[] first = array(set.table, "hashes");
        IntStream.range(1, 1000).forEach(set::add);
        assertSame(first, array(set.table, "hashes"));
        assertEquals(1024, first.length);

        set.retainAll(Set.of());
        IntStream.range(0, 3000).forEach(i -> assertTrue(set.add(i) && set.remove(i)));
        assertEquals(8, array(set.table, "hashes").length);
    }

    @Test
    void aTableGrowsByHalfStepsWithTwoCellsOrMoreForEachEntry() throws ReflectiveOperationException {
        SipHashSet<Integer> set = new SipHashSet<>();
        Set<String> shapes = new LinkedHashSet<>();
        for (int i = 0; i < 64; i++) {
            set.add(i);
            shapes.add(array(set.table, "hashes").length + "/" + array(set.table, "index").length);
        }
        assertEquals("[8/16, 12/32, 16/32, 24/64, 32/64, 48/128, 64/128]", shapes.toString());
    }

    /** A miss at half load takes 2.5 probes on average (Knuth). */
    private static void assertFewProbes(OrderedTable<?, ?> table) throws ReflectiveOperationException {
        int[] index = array(table, "index");
        long probes = 0;
        int run = 0;
        for (int cell : index) {
            run = cell == 0 ? 0 : run + 1;
            probes += run + 1;
        }
        assertEquals(table.size(), IntStream.of(index).filter(cell -> cell != 0).count());
        assertTrue(probes < 3.2 * index.length, (double) probes / index.length + " probes a miss");
    }

    private static int[] array(OrderedTable<?, ?> table, String name) throws ReflectiveOperationException {
        Field field = OrderedTable.class.getDeclaredField(name);
        field.setAccessible(true);
        return (int[]) field.get(table);
    }
}
