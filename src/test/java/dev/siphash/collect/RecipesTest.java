package dev.siphash.collect;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.ByteString;
import dev.siphash.Funnel;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The recipes other than JSON's, each under a flood. */
class RecipesTest {
    private static final int COUNT = 500;
    private static final Funnel<Object> KEYS =
            Funnel.builder().addFields(Key.class, key -> key.id).build();

    private long comparisons;

    /** All have one hash code. */
    private final class Key {
        final int id;

        Key(int id) {
            this.id = id;
        }

        @Override
        public boolean equals(Object other) {
            comparisons++;
            return other instanceof Key key && key.id == id;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    private Stream<Key> flood() {
        return IntStream.range(0, COUNT).mapToObj(Key::new);
    }

    private void assertFlooded(boolean expected, Supplier<Collection<?>> build) {
        comparisons = 0;
        assertEquals(COUNT, build.get().size());
        assertTrue(expected ? comparisons > COUNT * COUNT / 8 : comparisons < 5, comparisons + " comparisons");
    }

    private <K> Set<K> fillCaffeine(Function<Key, K> wrap) {
        Cache<K, Integer> cache = Caffeine.newBuilder()
                .maximumSize(10_000)
                .executor(Runnable::run)
                .build();
        flood().forEach(key -> cache.get(wrap.apply(key), unused -> key.id));
        return cache.asMap().keySet();
    }

    @Test
    void safeKeysProtectCaffeine() {
        assertFlooded(true, () -> fillCaffeine(key -> key));
        assertFlooded(false, () -> fillCaffeine(SafeKey.wrapper(KEYS)));
    }

    @Test
    void theJdksCollectorsAndCopiesBringTheFloodBack() {
        assertFlooded(true, () -> flood().collect(Collectors.toSet()));
        assertFlooded(true, () -> flood().collect(Collectors.toUnmodifiableSet()));
        assertFlooded(
                true,
                () -> flood().collect(Collectors.toMap(key -> key, key -> 1)).keySet());
        assertFlooded(
                true, () -> flood().collect(Collectors.groupingBy(key -> key)).keySet());
        assertFlooded(true, () -> flood().distinct().toList());
        Map<Key, Integer> map = new SipHashMap<>(KEYS);
        flood().forEach(key -> map.put(key, 1));
        assertFlooded(true, () -> Set.copyOf(map.keySet()));
        assertFlooded(true, () -> Map.copyOf(map).keySet());
        assertFlooded(false, () -> Collections.unmodifiableSet(new SipHashSet<>(map.keySet())));
        assertFlooded(
                false, () -> Collections.unmodifiableMap(new SipHashMap<>(map)).keySet());
    }

    @Test
    void collectorsThatAreGivenOurCollectionsDoNot() {
        assertFlooded(false, () -> flood().collect(Collectors.toCollection(() -> new SipHashSet<>(KEYS))));
        assertFlooded(
                false,
                () -> flood().collect(
                                Collectors.toMap(key -> key, key -> 1, Integer::sum, () -> new SipHashMap<>(KEYS)))
                        .keySet());
        assertFlooded(
                false,
                () -> flood().collect(
                                Collectors.groupingBy(key -> key, () -> new SipHashMap<>(KEYS), Collectors.counting()))
                        .keySet());
    }

    @Test
    void theLruRecipeEvictsAsAnAccessOrderedLinkedHashMapDoes() {
        SipHashMap<String, Integer> cache = new SipHashMap<>();
        Map<String, Integer> model = new LinkedHashMap<>(16, 0.75f, true);
        List<String> keys = Tables.collidingStrings(200);
        new Random(1).ints(5000, 0, keys.size()).mapToObj(keys::get).forEach(key -> {
            Integer cached = cache.remove(key);
            assertEquals(model.put(key, key.length()), cached);
            cache.put(key, cached != null ? cached : key.length());
            if (cache.size() > 100) {
                assertEquals(
                        model.keySet().iterator().next(), cache.firstEntry().getKey());
                model.remove(cache.pollFirstEntry().getKey());
            }
        });
        assertEquals(List.copyOf(model.keySet()), List.copyOf(cache.keySet()));
        assertTrue(Tables.longestChain(cache) < Tables.LIMIT);
    }

    @Test
    void byteStringsAreFoundHoweverTheyWereMade() {
        Set<Object> seen = new SipHashSet<>(Funnel.builder()
                .add(ByteString.class, (bytes, sink) -> sink.putBytes(bytes.asReadOnlyByteBuffer()))
                .build());
        ByteString prefix = ByteString.copyFrom(new byte[300]);
        for (String text : Tables.collidingStrings(COUNT)) {
            ByteString rope = prefix.concat(ByteString.copyFromUtf8(text));
            assertTrue(seen.add(rope) && seen.add(List.of(rope.substring(300))));
            assertTrue(seen.contains(ByteString.copyFrom(rope.toByteArray())));
            assertTrue(seen.contains(List.of(ByteString.copyFromUtf8(text))));
        }
        assertTrue(Tables.longestChain(seen) < Tables.LIMIT);
    }

    @Test
    void wrappedArraysAreFoundByTheirContents() {
        Set<ByteBuffer> seen = new SipHashSet<>();
        for (String text : Tables.collidingStrings(COUNT)) {
            byte[] id = new StringBuilder(text).reverse().toString().getBytes(US_ASCII); // A buffer hashes backwards.
            assertTrue(seen.add(ByteBuffer.wrap(id.clone())) && seen.contains(ByteBuffer.wrap(id)));
        }
        assertEquals(1, seen.stream().map(ByteBuffer::hashCode).distinct().count());
        assertTrue(Tables.longestChain(seen) < Tables.LIMIT);
    }
}
