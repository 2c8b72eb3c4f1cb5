package dev.siphash.collect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code removeAll} and {@code retainAll}, on every set and every key and entry view. */
class BulkRemovalTest {
    private static final int COUNT = 1000;

    private record View(Collection<?> elements, IntFunction<Object> element) {}

    /** A list that is searched once for each element makes the call quadratic. */
    private static final class UnsearchableList extends ArrayList<Object> {
        private static final long serialVersionUID = 1;

        @Override
        public boolean contains(Object element) {
            throw new AssertionError("The list was searched");
        }
    }

    static Stream<View> views() {
        List<View> views = new ArrayList<>();
        for (Supplier<Map<Integer, Integer>> factory :
                List.<Supplier<Map<Integer, Integer>>>of(SipHashMap::new, ConcurrentSipHashMap::new)) {
            views.add(new View(filled(factory.get()).keySet(), i -> i));
            views.add(new View(filled(factory.get()).entrySet(), i -> Map.entry(i, -i)));
        }
        for (Set<Integer> set : List.<Set<Integer>>of(new SipHashSet<>(), ConcurrentSipHashMap.newKeySet())) {
            IntStream.range(0, COUNT).forEach(set::add);
            views.add(new View(set, i -> i));
        }
        return views.stream();
    }

    private static Map<Integer, Integer> filled(Map<Integer, Integer> map) {
        IntStream.range(0, COUNT).forEach(i -> map.put(i, -i));
        return map;
    }

    private static List<Object> listOf(View view, int from, int to) {
        List<Object> list = new UnsearchableList();
        list.addAll(Arrays.asList(null, new Date(), Map.entry(new Date(), 1), Map.entry(0, 1), Map.entry(999, 1)));
        IntStream.range(2 * from, 2 * to).forEach(i -> list.add(view.element.apply(i / 2)));
        return list;
    }

    private static Set<Object> setOf(View view, int from, int to) {
        return IntStream.range(from, to).mapToObj(view.element).collect(Collectors.toSet());
    }

    @ParameterizedTest
    @MethodSource("views")
    void removingASetOfAbsentElementsChangesNothing(View view) {
        assertFalse(view.elements.removeAll(setOf(view, COUNT, COUNT + 5)));
    }

    @ParameterizedTest
    @MethodSource("views")
    void aListIsNeverSearched(View view) {
        assertTrue(view.elements.removeAll(listOf(view, 900, 3000)));
        assertFalse(view.elements.removeAll(listOf(view, 900, 3000)));
        assertEquals(setOf(view, 0, 900), view.elements);
        assertTrue(view.elements.retainAll(listOf(view, 100, 3000)));
        assertFalse(view.elements.retainAll(listOf(view, 100, 3000)));
        assertEquals(setOf(view, 100, 900), view.elements);
    }

    @ParameterizedTest
    @MethodSource("views")
    void aLargeSetIsAskedAndNotWalked(View view) {
        Set<Object> endless = new AbstractSet<>() {
            @Override
            public boolean contains(Object element) {
                return true;
            }

            @Override
            public Iterator<Object> iterator() {
                throw new AssertionError("The set was walked");
            }

            @Override
            public int size() {
                return Integer.MAX_VALUE;
            }
        };
        assertFalse(view.elements.retainAll(endless));
        assertTrue(view.elements.removeAll(endless) && view.elements.isEmpty());
    }

    @Test
    void theArgumentMayBeAViewOfTheSameMap() {
        Map<Integer, Integer> map = new SipHashMap<>();
        IntStream.range(0, COUNT).forEach(i -> map.put(i, i / 2));
        assertTrue(map.keySet().retainAll(map.values()));
        assertTrue(map.keySet().removeAll(map.values()));
        assertEquals(IntStream.range(250, 500).boxed().toList(), List.copyOf(map.keySet()));
    }
}
