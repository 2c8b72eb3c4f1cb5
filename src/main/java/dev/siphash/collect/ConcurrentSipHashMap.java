package dev.siphash.collect;

import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import dev.siphash.SipHashKey;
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
 * <p>It hashes keys as {@link SipHashMap} does, and otherwise acts like the {@link ConcurrentHashMap} that it wraps:
 * the {@code compute} and {@code merge} methods are atomic, iterators are weakly consistent and in no fixed order, and
 * null keys and values are refused. Its views cannot be added to. The map is not serializable.
 *
 * @param <K> the type of key
 * @param <V> the type of value
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class ConcurrentSipHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V> {
    /** Stands for a key that cannot be hashed, and equals no stored one. */
    private static final HashedKey NOWHERE = new HashedKey(null, 0);

    final Funnel<Object> funnel;
    final ConcurrentHashMap<HashedKey, V> map;
    private final SipHashKey secret = TableSecrets.next();

    /** Makes an empty map for the keys that {@link Funnel#standard()} takes. */
    public ConcurrentSipHashMap() {
        this(KeyHashing.STANDARD, new ConcurrentHashMap<>());
    }

    /**
     * Makes an empty map for the keys that {@link Funnel#standard()} takes.
     *
     * @param expectedSize how many entries it holds before it has to grow
     * @throws IllegalArgumentException if the size is negative
     */
    public ConcurrentSipHashMap(int expectedSize) {
        this(KeyHashing.STANDARD, new ConcurrentHashMap<>(KeyHashing.checkExpectedSize(expectedSize)));
    }

    /**
     * Makes an empty map for keys of any type.
     *
     * @param funnel puts the fields that a key's {@code equals} compares; many threads may call it at once
     */
    public ConcurrentSipHashMap(Funnel<? super K> funnel) {
        this(KeyHashing.erase(funnel), new ConcurrentHashMap<>());
    }

    /**
     * Copies a map, under a new secret.
     *
     * @param source the entries; if it is one of this package's maps, its funnel is kept, as in {@link
     * SipHashMap#SipHashMap(Map)}
     */
    public ConcurrentSipHashMap(Map<? extends K, ? extends V> source) {
        this(KeyHashing.funnelOf(source), new ConcurrentHashMap<>(source.size()));
        putAll(source);
    }

    private ConcurrentSipHashMap(Funnel<Object> funnel, ConcurrentHashMap<HashedKey, V> map) {
        this.funnel = funnel;
        this.map = map;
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
        long hash = KeyHashing.hashToFind(secret, funnel, requireNonNull(key, "key"));
        return hash == KeyHashing.UNSUPPORTED ? null : HashedKey.get(map, key, (int) hash);
    }

    @Override
    public @Nullable V put(K key, V value) {
        return map.put(toStore(key), value);
    }

    @Override
    public @Nullable V putIfAbsent(K key, V value) {
        return map.putIfAbsent(toStore(key), value);
    }

    @Override
    public @Nullable V remove(Object key) {
        return map.remove(toFind(key));
    }

    @Override
    public boolean remove(Object key, @Nullable Object value) {
        return map.remove(toFind(key), value);
    }

    @Override
    public @Nullable V replace(K key, V value) {
        return map.replace(toFind(key), value);
    }

    @Override
    public boolean replace(K key, V oldValue, V newValue) {
        return map.replace(toFind(key), oldValue, newValue);
    }

    @Override
    public @Nullable V computeIfAbsent(K key, Function<? super K, ? extends @Nullable V> function) {
        requireNonNull(function, "function");
        return map.computeIfAbsent(toStore(key), unused -> function.apply(key));
    }

    @Override
    public @Nullable V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends @Nullable V> function) {
        requireNonNull(function, "function");
        return map.computeIfPresent(toFind(key), (unused, old) -> function.apply(key, old));
    }

    @Override
    public @Nullable V compute(K key, BiFunction<? super K, ? super @Nullable V, ? extends @Nullable V> function) {
        requireNonNull(function, "function");
        return map.compute(toStore(key), (unused, old) -> function.apply(key, old));
    }

    @Override
    public @Nullable V merge(K key, V value, BiFunction<? super V, ? super V, ? extends @Nullable V> function) {
        return map.merge(toStore(key), value, function);
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super V> action) {
        requireNonNull(action, "action");
        map.forEach((hashed, value) -> action.accept(hashed.<K>key(), value));
    }

    @Override
    public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
        requireNonNull(function, "function");
        map.replaceAll((hashed, value) -> function.apply(hashed.<K>key(), value));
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

    private HashedKey toStore(K key) {
        return new HashedKey(key, KeyHashing.hash(secret, funnel, requireNonNull(key, "key")));
    }

    private HashedKey toFind(Object key) {
        long hash = KeyHashing.hashToFind(secret, funnel, requireNonNull(key, "key"));
        return hash == KeyHashing.UNSUPPORTED ? NOWHERE : new HashedKey(key, (int) hash);
    }
}
