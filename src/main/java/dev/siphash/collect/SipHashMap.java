package dev.siphash.collect;

import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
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
 * Map<java.io.File, Integer> hits = SipHashMap.forAnyKey();
 * hits.merge(new java.io.File("index.html"), 1, Integer::sum);
 * assert hits.get(new java.io.File("index.html")) == 1;
 * }</pre>
 *
 * <p>It takes every key that {@code HashMap} does. A constructor with a funnel makes a <i>strict</i> map, which
 * takes only keys whose contents that funnel can hash. Adding any other
 * throws {@link IllegalArgumentException}, and looking one up finds nothing. In return a strict map never refuses a
 * key because of the others in it.
 *
 * <p><b>The guarantee.</b> Every operation on a key, a miss included, examines at most 16 entries, or else finds its
 * entries by SipHash under a secret of this map's own. A map starts <i>quick</i>, and places keys by their
 * {@code hashCode}. Before a 17th key would join one bucket, it turns <i>keyed</i> for good, and places every key by
 * SipHash. That one operation takes time in proportion to the whole contents of the keys.
 *
 * <p>A strict map is quick only for strings, boxes, {@code UUID}s, enums, {@code java.time} values and records of
 * these. With any other funnel than the standard one it is keyed from the start, and never calls {@code hashCode}.
 *
 * <p>Otherwise it acts like {@link java.util.LinkedHashMap}: it iterates in insertion order, accepts null keys and
 * values, and has fail-fast iterators. A funnel is never given a null key. If a funnel or a mapping function throws,
 * or memory runs out, that key's operation changes nothing; a bulk call keeps what it had done. Removal succeeds
 * even if there is no memory to shrink into. Adding to a map of 2<sup>29</sup> entries throws
 * {@link IllegalStateException}.
 *
 * <p>Reads write nothing, so a safely published map serves many readers. For writers on several threads use
 * {@link ConcurrentSipHashMap}. The map is serializable if its keys, values and funnel are.
 *
 * @param <K> the type of key
 * @param <V> the type of value
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class SipHashMap<K extends @Nullable Object, V extends @Nullable Object> extends AbstractMap<K, V>
        implements Serializable {
    private static final long serialVersionUID = 1;

    transient OrderedTable<K, V> table;

    /** Makes an empty map for any key. */
    public SipHashMap() {
        this(KeyPolicy.ANY_KEY, 0);
    }

    /**
     * Makes an empty map for any key.
     *
     * @param expectedSize how many entries it holds before it has to grow; it never shrinks below that
     * @throws IllegalArgumentException if the size is negative
     */
    public SipHashMap(int expectedSize) {
        this(KeyPolicy.ANY_KEY, expectedSize);
    }

    /**
     * Makes an empty map for the keys that a funnel takes.
     *
     * @param funnel puts the fields that a key's {@code equals} compares
     */
    public SipHashMap(Funnel<? super K> funnel) {
        this(funnel, 0);
    }

    /**
     * Copies a map. The copy shares no secret with it.
     *
     * @param source the entries; if it is one of this package's maps, its funnel is kept, and whether it ignores
     *     case or takes any key; adding a key of a wider type than the source's may then
     *     throw {@link ClassCastException}
     */
    public SipHashMap(Map<? extends K, ? extends V> source) {
        this(KeyPolicy.of(source), 0);
        table.reserve(source.size());
        putAll(source);
    }

    /**
     * Makes an empty map for the keys that a funnel takes.
     *
     * @param funnel puts the fields that a key's {@code equals} compares
     * @param expectedSize how many entries it holds before it has to grow; it never shrinks below that
     * @throws IllegalArgumentException if the size is negative
     */
    public SipHashMap(Funnel<? super K> funnel, int expectedSize) {
        this(KeyPolicy.strict(funnel), expectedSize);
    }

    SipHashMap(KeyPolicy policy, int expectedSize) {
        table = new OrderedTable<>(policy, true, expectedSize, OrderedTable.MAX_CAPACITY);
    }

    /**
     * Makes an empty map that takes every key that {@code HashMap} does, and relies on {@code hashCode} and
     * {@code equals} as that does.
     *
     * <p>While quick, it places every key by its {@code hashCode}. Once keyed, it places a key by SipHash of that and
     * of as much of its contents as {@link Funnel#standard()} knows. It holds up to 256 keys that this cannot tell
     * apart, and refuses the next with {@link TooManyCollisionsException}. Strings, and records and lists of known
     * types, never meet that limit unless they are too deep or large for that funnel. {@link #forAnyKey(Funnel)} lifts
     * it for other classes.
     *
     * @param <K> the type of key
     * @param <V> the type of value
     * @return the map
     */
    public static <K extends @Nullable Object, V extends @Nullable Object> SipHashMap<K, V> forAnyKey() {
        return new SipHashMap<>(KeyPolicy.ANY_KEY, 0);
    }

    /**
     * As {@link #forAnyKey()}, with a funnel to tell colliding keys apart. The funnel never runs while the map is
     * quick. A key on which it throws is placed by its {@code hashCode} alone.
     *
     * @param <K> the type of key
     * @param <V> the type of value
     * @param funnel puts the fields that a key's {@code equals} compares, or some of them
     * @return the map
     */
    public static <K extends @Nullable Object, V extends @Nullable Object> SipHashMap<K, V> forAnyKey(
            Funnel<? super K> funnel) {
        return new SipHashMap<>(KeyPolicy.anyKey(funnel), 0);
    }

    /**
     * Makes an empty map in which {@code A} to {@code Z} are the same as {@code a} to {@code z}, as in header names. It
     * keeps a key's first spelling, and is keyed from the start. Its views and copies ignore case too.
     *
     * <pre>{@code
     * Map<String, String> headers = SipHashMap.ignoringAsciiCase();
     * headers.put("Host", "example.org");
     * assert headers.containsKey("HOST");
     * }</pre>
     *
     * <p>As with a {@code TreeMap} that ignores case, {@code equals} and {@code hashCode} keep their contract only
     * among maps that spell their keys alike.
     *
     * @param <V> the type of value
     * @return the map
     */
    public static <V extends @Nullable Object> SipHashMap<String, V> ignoringAsciiCase() {
        return new SipHashMap<>(KeyPolicy.ASCII_CASE, 0);
    }

    /** {@return an unmodifiable copy of the eldest entry, or null if the map is empty} */
    public Map.@Nullable Entry<K, V> firstEntry() {
        return snapshot(table.first());
    }

    /** {@return an unmodifiable copy of the newest entry, or null if the map is empty} */
    public Map.@Nullable Entry<K, V> lastEntry() {
        return snapshot(table.last());
    }

    /**
     * Removes the eldest entry.
     *
     * @return an unmodifiable copy of it, or null if the map is empty
     */
    public Map.@Nullable Entry<K, V> pollFirstEntry() {
        return poll(table.first());
    }

    /**
     * Removes the newest entry.
     *
     * @return an unmodifiable copy of it, or null if the map is empty
     */
    public Map.@Nullable Entry<K, V> pollLastEntry() {
        return poll(table.last());
    }

    /**
     * As {@link #put}, but makes the entry the newest even if its key was already there.
     *
     * @param key the key
     * @param value the value
     * @return the old value, or null if there was none
     */
    public @Nullable V putLast(K key, V value) {
        int hash = table.hash(key);
        int position = table.find(key, hash);
        return store(position < 0 ? position : table.moveToEnd(position, hash), key, hash, value);
    }

    @Override
    public int size() {
        return table.size();
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return table.find(key) >= 0;
    }

    @Override
    public boolean containsValue(@Nullable Object value) {
        return values().contains(value);
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        return table.valueOf(key);
    }

    @Override
    public @Nullable V getOrDefault(@Nullable Object key, @Nullable V defaultValue) {
        int position = table.find(key);
        return position < 0 ? defaultValue : table.valueAt(position);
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
        return position < 0 ? null : table.setValueAt(position, value);
    }

    @Override
    public boolean replace(K key, V oldValue, V newValue) {
        int position = table.findEntry(key, oldValue);
        if (position < 0) {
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
        int unusedHash = 0; // Nothing is added.
        return old == null ? null : settle(position, key, unusedHash, modCount, function.apply(key, old));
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
        for (int position = table.first(); position >= 0; position = table.after(position)) {
            action.accept(table.keyAt(position), table.valueAt(position));
            table.checkUnchangedSince(modCount);
        }
    }

    @Override
    public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        requireNonNull(function, "function");
        int modCount = table.modCount();
        for (int position = table.first(); position >= 0; position = table.after(position)) {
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

    /** The inherited method seeks a key twice if its value is null, which doubles the time at each level of nesting. */
    @Override
    public boolean equals(@Nullable Object other) {
        if (other == this) {
            return true;
        }
        if (!(other instanceof Map<?, ?> map) || map.size() != size()) {
            return false;
        }
        @SuppressWarnings("unchecked") // It is only read.
        Map<?, @Nullable Object> that = (Map<?, @Nullable Object>) map;
        try {
            for (Entry<K, V> entry : entrySet()) {
                K key = entry.getKey();
                V value = entry.getValue();
                if (value == null ? that.getOrDefault(key, table) != null : !value.equals(that.get(key))) {
                    return false;
                }
            }
            return true;
        } catch (ClassCastException | NullPointerException cannotBeInIt) {
            return false;
        }
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }

    private Map.@Nullable Entry<K, V> snapshot(int position) {
        return position < 0 ? null : new SimpleImmutableEntry<>(table.keyAt(position), table.valueAt(position));
    }

    private Map.@Nullable Entry<K, V> poll(int position) {
        Entry<K, V> entry = snapshot(position);
        table.removeIfPresent(position);
        return entry;
    }

    private @Nullable V valueOrNull(int position) {
        return position < 0 ? null : table.valueAt(position);
    }

    /** Sets the value at the result of a search, and returns the old one. */
    private @Nullable V store(int position, K key, int hash, V value) {
        if (position >= 0) {
            return table.setValueAt(position, value);
        }
        table.append(key, value, hash, position);
        return null;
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

    /**
     * Writes the funnel and the contents, but no secret or hash.
     *
     * @param out the stream
     * @throws IOException if the stream fails, or something is not serializable
     * @serialData a byte for the policy (0 standard, 1 ignoring ASCII case, 2 the funnel that follows, 3 any key, 4 any
     *     key and the funnel that follows), the size as an {@code int}, and then each key and its value, in order
     */
    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        SerialForm.write(out, table);
    }

    /**
     * Places every key afresh.
     *
     * @param in the stream
     * @throws IOException if the stream fails or is invalid
     * @throws ClassNotFoundException if it names a class that is missing
     */
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        table = new OrderedTable<>(KeyPolicy.STANDARD, true); // The funnel may lead back here.
        table = new OrderedTable<>(KeyPolicy.read(in), true);
        SerialForm.read(in, table);
    }
}
