package dev.siphash.collect;

import static dev.siphash.collect.OrderedTable.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A hash map that stays fast whatever keys an attacker chooses.
 *
 * <pre>{@code
 * record Route(String host, int port) {}
 * Map<Route, Integer> hits = new SipHashMap<>();
 * hits.merge(new Route("example.org", 443), 1, Integer::sum);
 * assert hits.get(new Route("example.org", 443)) == 1;
 * }</pre>
 *
 * <p>Keys are compared with {@code equals}, but their {@code hashCode} is not used. Each map hashes a key's contents
 * under a secret of its own, through {@link Funnel#standard()} or the funnel that you give it. Adding a key that the
 * funnel cannot take throws {@link IllegalArgumentException}, and looking one up finds nothing.
 *
 * <p>Otherwise it acts like {@link java.util.LinkedHashMap}: it iterates in insertion order, accepts null keys and
 * values, and has fail-fast iterators. A funnel is never given a null key. If a funnel or a mapping function throws,
 * or memory runs out, that key's operation changes nothing; a bulk call keeps what it had done. Adding to a map of
 * 2<sup>29</sup> entries throws {@link IllegalStateException}.
 *
 * <p>Reads write nothing, so a safely published map serves many readers. For writers on several threads use
 * {@link ConcurrentSipHashMap}. The map is not serializable.
 *
 * @param <K> the type of key
 * @param <V> the type of value
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class SipHashMap<K extends @Nullable Object, V extends @Nullable Object> extends AbstractMap<K, V> {
    final OrderedTable<K, V> table;

    /** Makes an empty map for the keys that {@link Funnel#standard()} takes. */
    public SipHashMap() {
        this(KeyHashing.STANDARD, 0);
    }

    /**
     * Makes an empty map for the keys that {@link Funnel#standard()} takes.
     *
     * @param expectedSize how many entries it holds before it has to grow
     * @throws IllegalArgumentException if the size is negative
     */
    public SipHashMap(int expectedSize) {
        this(KeyHashing.STANDARD, expectedSize);
    }

    /**
     * Makes an empty map for keys of any type.
     *
     * @param funnel puts the fields that a key's {@code equals} compares
     */
    public SipHashMap(Funnel<? super K> funnel) {
        this(KeyHashing.erase(funnel), 0);
    }

    /**
     * Copies a map, under a new secret.
     *
     * @param source the entries; if it is one of this package's maps, its funnel is kept, so adding a key of a wider
     * type than the source's may throw {@link ClassCastException}
     */
    public SipHashMap(Map<? extends K, ? extends V> source) {
        this(KeyHashing.funnelOf(source), source.size());
        putAll(source);
    }

    private SipHashMap(Funnel<Object> funnel, int expectedSize) {
        table = new OrderedTable<>(funnel, true, expectedSize, OrderedTable.MAX_CAPACITY);
    }

    @Override
    public int size() {
        return table.size();
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return table.find(key) != ABSENT;
    }

    @Override
    public boolean containsValue(@Nullable Object value) {
        return values().contains(value);
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        return valueOrNull(table.find(key));
    }

    @Override
    public @Nullable V getOrDefault(@Nullable Object key, @Nullable V defaultValue) {
        int position = table.find(key);
        return position == ABSENT ? defaultValue : table.valueAt(position);
    }

    @Override
    public @Nullable V put(K key, V value) {
        int hash = table.hash(key);
        return store(table.find(key, hash), key, hash, value);
    }

    @Override
    public @Nullable V putIfAbsent(K key, V value) {
        int hash = table.hash(key);
        int position = table.find(key, hash);
        V old = valueOrNull(position);
        return old != null ? old : store(position, key, hash, value);
    }

    @Override
    public @Nullable V remove(@Nullable Object key) {
        int position = table.find(key);
        V old = valueOrNull(position);
        table.removeIfPresent(position);
        return old;
    }

    @Override
    public boolean remove(@Nullable Object key, @Nullable Object value) {
        return table.removeIfPresent(table.findEntry(key, value));
    }

    @Override
    public @Nullable V replace(K key, V value) {
        int position = table.find(key);
        return position == ABSENT ? null : table.setValueAt(position, value);
    }

    @Override
    public boolean replace(K key, V oldValue, V newValue) {
        int position = table.findEntry(key, oldValue);
        if (position == ABSENT) {
            return false;
        }
        table.setValueAt(position, newValue);
        return true;
    }

    @Override
    public @Nullable V computeIfAbsent(K key, Function<? super K, ? extends @Nullable V> function) {
        requireNonNull(function, "function");
        int hash = table.hash(key);
        int position = table.find(key, hash);
        V value = valueOrNull(position);
        if (value == null) {
            int modCount = table.modCount();
            value = function.apply(key);
            table.checkUnchangedSince(modCount);
            if (value != null) {
                store(position, key, hash, value);
            }
        }
        return value;
    }

    @Override
    public @Nullable V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends @Nullable V> function) {
        requireNonNull(function, "function");
        int position = table.find(key);
        V old = valueOrNull(position);
        int modCount = table.modCount();
        return old == null ? null : settle(position, key, table.hashAt(position), modCount, function.apply(key, old));
    }

    @Override
    public @Nullable V compute(K key, BiFunction<? super K, ? super @Nullable V, ? extends @Nullable V> function) {
        requireNonNull(function, "function");
        int hash = table.hash(key);
        int position = table.find(key, hash);
        int modCount = table.modCount();
        return settle(position, key, hash, modCount, function.apply(key, valueOrNull(position)));
    }

    @Override
    public @Nullable V merge(K key, V value, BiFunction<? super V, ? super V, ? extends @Nullable V> function) {
        requireNonNull(value, "value");
        requireNonNull(function, "function");
        int hash = table.hash(key);
        int position = table.find(key, hash);
        V old = valueOrNull(position);
        int modCount = table.modCount();
        return settle(position, key, hash, modCount, old == null ? value : function.apply(old, value));
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super V> action) {
        requireNonNull(action, "action");
        int modCount = table.modCount();
        for (int position = table.first(); position != ABSENT; position = table.after(position)) {
            action.accept(table.keyAt(position), table.valueAt(position));
            table.checkUnchangedSince(modCount);
        }
    }

    @Override
    public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        requireNonNull(function, "function");
        int modCount = table.modCount();
        for (int position = table.first(); position != ABSENT; position = table.after(position)) {
            V value = function.apply(table.keyAt(position), table.valueAt(position));
            table.checkUnchangedSince(modCount);
            table.setValueAt(position, value);
        }
    }

    @Override
    public void clear() {
        table.clear();
    }

    @Override
    public Set<K> keySet() {
        return new TableViews.Keys<>(table);
    }

    @Override
    public Collection<V> values() {
        return new TableViews.Values<>(table);
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new TableViews.Entries<>(table);
    }

    private @Nullable V valueOrNull(int position) {
        return position == ABSENT ? null : table.valueAt(position);
    }

    /** Sets the value at the result of a search, and returns the old one. */
    private @Nullable V store(int position, K key, int hash, V value) {
        return table.setValueAt(position == ABSENT ? table.append(key, hash) : position, value);
    }

    /** Applies what a remapping function returned, where null means removal. */
    private @Nullable V settle(int position, K key, int hash, int modCount, @Nullable V value) {
        table.checkUnchangedSince(modCount);
        if (value == null) {
            table.removeIfPresent(position);
        } else {
            store(position, key, hash, value);
        }
        return value;
    }
}
