package dev.siphash.collect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.testing.Parallel;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SipHashMapTest {
    private final Map<Integer, Integer> map = new SipHashMap<>();

    private void fill(int from, int to) {
        IntStream.range(from, to).forEach(i -> map.put(i, i));
    }

    @Test
    void aFunctionThatChangesTheMapIsCaught() {
        fill(0, 5);
        AtomicInteger fresh = new AtomicInteger(100);
        BiFunction<Integer, Integer, Integer> meddling = (a, b) -> map.merge(fresh.incrementAndGet(), -1, Math::max);
        assertThrows(ConcurrentModificationException.class, () -> map.compute(1, meddling));
        assertThrows(ConcurrentModificationException.class, () -> map.computeIfPresent(1, meddling));
        assertThrows(ConcurrentModificationException.class, () -> map.computeIfAbsent(9, k -> meddling.apply(k, k)));
        assertThrows(ConcurrentModificationException.class, () -> map.merge(1, 1, meddling));
        assertThrows(ConcurrentModificationException.class, () -> map.replaceAll(meddling));
        assertThrows(ConcurrentModificationException.class, () -> map.forEach(meddling::apply));
        assertEquals(List.of(0, 1, 2, 3, 4, -1, -1, -1, -1, -1, -1), List.copyOf(map.values()));
    }

    @Test
    void anIteratorNoticesChangesThatCancelOut() {
        fill(0, 5);
        for (Runnable change : List.<Runnable>of(() -> map.put(4, map.remove(4)), () -> {
            map.clear();
            fill(0, 1);
        })) {
            Iterator<Integer> keys = map.keySet().iterator();
            keys.next();
            change.run();
            assertThrows(ConcurrentModificationException.class, keys::remove);
            assertThrows(ConcurrentModificationException.class, keys::next);
        }
    }

    @Test
    void anEntryFollowsItsKeyWhenTheTableIsRebuilt() {
        fill(0, 8);
        List<Map.Entry<Integer, Integer>> entries = List.copyOf(map.entrySet());
        map.remove(0);
        fill(8, 100);
        assertEquals(5, entries.get(5).setValue(-5));
        map.put(6, -6);
        assertEquals(-5, map.get(5));
        assertEquals(Map.entry(6, -6), entries.get(6));

        assertEquals(0, entries.get(0).setValue(7));
        assertEquals("0=7", entries.get(0).toString());
        assertFalse(map.containsKey(0));
        assertEquals(1, map.get(1));
        assertNotEquals(entries.get(1), Map.entry(1, 2));
        assertNotEquals(entries.get(1), Map.entry(2, 1));
        assertNotEquals(entries.get(1), 1);
    }

    @Test
    void aTableThatCannotGrowSaysSoAndKeepsItsContents() {
        OrderedTable<Integer, Object> table = new OrderedTable<>(KeyHashing.STANDARD, false, 1000, 16);
        IntStream.range(0, 16).forEach(i -> table.append(i, table.hash(i)));
        var refusal = assertThrows(IllegalStateException.class, () -> table.append(16, table.hash(16)));
        assertEquals("The table is full: it cannot hold more than 16 entries", refusal.getMessage());
        IntStream.range(0, 16).forEach(i -> assertEquals(i, table.find(i)));

        table.removeAt(3);
        assertEquals(15, table.append(16, table.hash(16)));
    }

    @Test
    void removedKeysAndValuesAreNotKeptAlive() {
        Map<Object, Object> objects = new SipHashMap<>(Map.of("other", 1));
        objects.put(new String("key"), new Object());
        var key = new WeakReference<>(List.copyOf(objects.keySet()).get(1));
        var value = new WeakReference<>(objects.remove("key"));
        for (int i = 0; i < 5 && (key.get() != null || value.get() != null); i++) {
            System.gc();
        }
        assertNull(key.get());
        assertNull(value.get());
        assertEquals(Map.of("other", 1), objects);
    }

    @Test
    void aSharedMapServesManyReaders() throws Exception {
        Map<List<Integer>, Integer> shared = new SipHashMap<>();
        IntStream.range(0, 20_000).forEach(i -> shared.put(List.of(i), i));
        Parallel.runAll(Collections.nCopies(6, () -> {
            IntStream.range(0, 20_000).forEach(i -> assertEquals(i, shared.get(List.of(i))));
            return null;
        }));
    }
}
