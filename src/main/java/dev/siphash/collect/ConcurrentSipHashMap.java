package dev.siphash.collect;

import static dev.siphash.collect.ConcurrentPlacement.unwrap;
import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.VarHandle;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A concurrent hash map that stays fast whatever keys an attacker chooses.
 *
 * <p>It takes the keys that {@link SipHashMap} does, and otherwise acts like the {@link ConcurrentHashMap} that it
 * wraps: the {@code compute} and {@code merge} methods are atomic, iterators are weakly consistent and in no fixed
 * order, and null keys and values are refused. It is serializable if its keys, values and funnel are. Its views cannot
 * be added to, and are not meant to be serialized.
 *
 * <p><b>The guarantee.</b> Under the standard funnel, whichever of {@code String}, {@code Long}, {@code Integer} and
 * {@code UUID} is added first is placed by its {@code hashCode}, and such keys that collide are kept in a balanced
 * tree, so an operation examines a number of them that is logarithmic in the size. Every other key is placed by
 * SipHash, under a secret of this map's own.
 *
 * <p>As in the JDK, a mapping function must not change the map. A nested {@code computeIfAbsent} fails only when the
 * two keys share a bucket, and so may pass a test and fail now and then.
 *
 * @param <K> the type of key
 * @param <V> the type of value
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class ConcurrentSipHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {
    private static final long serialVersionUID = 1;

    // These would be final, but that deserialization sets them.
    transient ConcurrentPlacement placement;
    transient ConcurrentHashMap<Object, V> map;

    /** Makes an empty map for the keys that {@link Funnel#standard()} takes. */
    public ConcurrentSipHashMap() {
        this(KeyPolicy.STANDARD, new ConcurrentHashMap<>());
    }

    /**
     * Makes an empty map for the keys that {@link Funnel#standard()} takes.
     *
     * @param expectedSize how many entries it holds before it has to grow
     * @throws IllegalArgumentException if the size is negative
     */
    public ConcurrentSipHashMap(int expectedSize) {
        this(KeyPolicy.STANDARD, expectedSize);
    }

    /**
     * Makes an empty map for keys of any type.
     *
     * @param funnel puts the fields that a key's {@code equals} compares; many threads may call it at once
     */
    public ConcurrentSipHashMap(Funnel<? super K> funnel) {
        this(KeyPolicy.strict(funnel), new ConcurrentHashMap<>());
    }

    /**
     * Copies a map. The copy shares no secret with it.
     *
     * @param source the entries; if it is one of this package's maps, its funnel is kept, as in {@link
     * SipHashMap#SipHashMap(Map)}
     */
    public ConcurrentSipHashMap(Map<? extends K, ? extends V> source) {
        this(KeyPolicy.of(source), source.size());
        putAll(source);
    }

    /**
     * Makes an empty map for keys of any type.
     *
     * @param funnel puts the fields that a key's {@code equals} compares; many threads may call it at once
     * @param expectedSize how many entries it holds before it has to grow
     * @throws IllegalArgumentException if the size is negative
     */
    public ConcurrentSipHashMap(Funnel<? super K> funnel, int expectedSize) {
        this(KeyPolicy.strict(funnel), expectedSize);
    }

    ConcurrentSipHashMap(KeyPolicy policy, int expectedSize) {
        this(policy, new ConcurrentHashMap<>(OrderedTable.checkExpectedSize(expectedSize)));
    }

    private ConcurrentSipHashMap(KeyPolicy policy, ConcurrentHashMap<Object, V> map) {
        this.placement = new ConcurrentPlacement(policy);
        this.map = map;
        VarHandle.releaseFence(); // As after final fields.
    }

    /**
     * {@return an empty concurrent, serializable set for the values that {@link Funnel#standard()} takes}
     *
     * @param <K> the type of element
     */
    public static <K> Set<K> newKeySet() {
        return newKeySet(Funnel.standard());
    }

    /**
     * {@return an empty concurrent, serializable set for elements of any type}
     *
     * @param <K> the type of element
     * @param funnel puts the fields that an element's {@code equals} compares; many threads may call it at once
     */
    public static <K> Set<K> newKeySet(Funnel<? super K> funnel) {
        return new ConcurrentKeySet<>(new ConcurrentSipHashMap<K, Boolean>(funnel));
    }

    @Override
    public int size() {
        return map.size();
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public boolean containsValue(Object value) {
        return map.containsValue(value);
    }

    @Override
    public @Nullable V get(Object key) {
        return placement.get(map, key);
    }

    @Override
    public @Nullable V put(K key, V value) {
        return map.put(placement.toStore(key), value);
    }

    @Override
    public @Nullable V putIfAbsent(K key, V value) {
        return map.putIfAbsent(placement.toStore(key), value);
    }

    @Override
    public @Nullable V remove(Object key) {
        return map.remove(placement.toFind(key));
    }

    @Override
    public boolean remove(Object key, @Nullable Object value) {
        return map.remove(placement.toFind(key), value);
    }

    @Override
    public @Nullable V replace(K key, V value) {
        return map.replace(placement.toFind(key), value);
    }

    @Override
    public boolean replace(K key, V oldValue, V newValue) {
        return map.replace(placement.toFind(key), oldValue, newValue);
    }

    @Override
    public @Nullable V computeIfAbsent(K key, Function<? super K, ? extends @Nullable V> function) {
        requireNonNull(function, "function");
        return map.computeIfAbsent(placement.toStore(key), unused -> function.apply(key));
    }

    @Override
    public @Nullable V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends @Nullable V> function) {
        requireNonNull(function, "function");
        return map.computeIfPresent(placement.toFind(key), (unused, old) -> function.apply(key, old));
    }

    @Override
    public @Nullable V compute(K key, BiFunction<? super K, ? super @Nullable V, ? extends @Nullable V> function) {
        requireNonNull(function, "function");
        return map.compute(placement.toStore(key), (unused, old) -> function.apply(key, old));
    }

    @Override
    public @Nullable V merge(K key, V value, BiFunction<? super V, ? super V, ? extends @Nullable V> function) {
        return map.merge(placement.toStore(key), value, function);
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super V> action) {
        requireNonNull(action, "action");
        map.forEach((stored, value) -> action.accept(unwrap(stored), value));
    }

    @Override
    public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        requireNonNull(function, "function");
        map.replaceAll((stored, value) -> function.apply(unwrap(stored), value));
    }

    @Override
    public void clear() {
        map.clear();
    }

    @Override
    public Set<K> keySet() {
        return new ConcurrentViews.Keys<>(this);
    }

    @Override
    public Collection<V> values() {
        return map.values();
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new ConcurrentViews.Entries<>(this);
    }

    /**
     * Writes the funnel and the contents, but no secret or hash.
     *
     * @param out the stream
     * @throws IOException if the stream fails, or something is not serializable
     * @serialData a byte for the funnel (0 standard, 1 ignoring ASCII case, 2 the object that follows), the size as an
     *     {@code int}, and then each key and its value
     */
    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        SerialForm.write(out, new SipHashMap<>(this).table); // A copy, whose size holds still.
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
        map = new ConcurrentHashMap<>();
        placement = new ConcurrentPlacement(KeyPolicy.STANDARD); // The funnel may lead back here.
        placement = new ConcurrentPlacement(KeyPolicy.read(in));
        SerialForm.read(in, this, null);
    }
}
