package dev.siphash.collect;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.Funnel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random histories against {@link LinkedHashMap}, in which views, entries and iterators are held across changes. */
class DifferentialTest {
    /** One map, with what is held of it. Two of these, given one seed, must tell the same story. */
    private static final class History {
        final Map<Integer, Integer> map;
        final List<Collection<?>> views;
        final List<Iterator<?>> iterators = new ArrayList<>();
        final List<Map.Entry<Integer, Integer>> entries = new ArrayList<>();
        final List<Integer> keys;
        final Random random;

        History(Map<Integer, Integer> map, List<Integer> keys, long seed) {
            this.map = map;
            this.keys = keys;
            this.random = new Random(seed);
            this.views = List.of(map.keySet(), map.values(), map.entrySet());
            views.forEach(view -> iterators.add(view.iterator()));
        }

        String step(boolean filling) {
            try {
                Integer key = pick(keys);
                int value = random.nextInt(1000);
                return String.valueOf(filling && random.nextBoolean() ? map.put(key, value) : act(key, value));
            } catch (RuntimeException e) {
                return e.getClass().getName();
            }
        }

        /** Reads every held entry: one that is not read between a change and its removal is a documented difference. */
        String state() {
            return views + " " + entries + " " + map.hashCode() + " "
                    + map.values().equals(views.get(1));
        }

        private Object act(Integer key, int value) {
            int slot = random.nextInt(3);
            return switch (random.nextInt(16)) {
                case 0, 1 -> map.remove(key);
                case 2 -> map.merge(key, value, (a, b) -> a > b ? null : b);
                case 3 -> iterators.set(slot, views.get(slot).iterator()).hasNext();
                case 4, 5, 6 ->
                    List.of(
                            iterators.get(slot).hasNext(),
                            "" + iterators.get(slot).next());
                case 7 -> run(iterators.get(slot)::remove);
                case 8 -> run(() -> hold(key));
                case 9 -> entries.isEmpty() ? null : pick(entries).setValue(value);
                case 10 -> !entries.isEmpty() && map.entrySet().remove(pick(entries));
                case 11 -> map.keySet().removeAll(some(value / 50));
                case 12 -> value < 100 && map.keySet().retainAll(some(3 * value));
                case 13 -> value < 100 && map.values().removeIf(old -> old > 10 * value);
                case 14 -> value < 20 ? run(map::clear) : views.get(slot).contains(key);
                default ->
                    run(() -> changeDuringForEach(views.get(slot), key, value % 2 == 0 ? map.size() : value % 8));
            };
        }

        private void hold(Integer key) {
            entries.removeIf(entry -> Objects.equals(entry.getKey(), key) && map.containsKey(key));
            map.entrySet().stream()
                    .filter(entry -> Objects.equals(entry.getKey(), key))
                    .forEach(entries::add);
            entries.subList(0, Math.max(0, entries.size() - 20)).clear();
        }

        private void changeDuringForEach(Collection<?> view, Integer key, int moment) {
            AtomicInteger seen = new AtomicInteger();
            view.forEach(element -> {
                if (seen.incrementAndGet() == moment) {
                    map.compute(key, (k, old) -> old == null ? 0 : null);
                }
            });
        }

        private List<Integer> some(int count) {
            return Stream.generate(() -> pick(keys)).limit(count).toList();
        }

        private <T> T pick(List<T> list) {
            return list.get(random.nextInt(list.size()));
        }

        private static String run(Runnable action) {
            action.run();
            return "done";
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 24, 100})
    void heldViewsEntriesAndIteratorsActLikeLinkedHashMaps(int colliding) {
        List<Integer> keys = new ArrayList<>(Tables.inOneBucket(colliding));
        IntStream.range(colliding, 100).forEach(keys::add);
        keys.add(null);
        int turned = 0;
        for (long seed = 0; seed < 6; seed++) {
            History expected = new History(new LinkedHashMap<>(), keys, seed);
            History actual =
                    new History(seed % 2 == 0 ? new SipHashMap<>() : new SipHashMap<>(Funnel.standard()), keys, seed);
            for (int step = 0; step < 2000; step++) {
                boolean filling = step / 400 % 2 == 0;
                assertEquals(expected.step(filling), actual.step(filling), "seed " + seed + ", step " + step);
                assertEquals(expected.state(), actual.state(), "seed " + seed + ", step " + step);
            }
            turned += Tables.isKeyed(actual.map) ? 1 : 0;
        }
        assertEquals(colliding > 0, turned > 0);
    }

    @Test
    void aRemovedEntryKeepsTheValueThatItLastSaw() {
        Map<String, Integer> map = new SipHashMap<>(Map.of("key", 1));
        Map.Entry<String, Integer> entry = map.entrySet().iterator().next();
        map.put("key", 2);
        map.remove("key");
        assertEquals(1, entry.getValue()); // LinkedHashMap's has 2.
    }
}
