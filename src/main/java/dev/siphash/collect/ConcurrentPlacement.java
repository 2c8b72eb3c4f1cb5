package dev.siphash.collect;

import static java.util.Objects.requireNonNull;

import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts the keys of a {@link ConcurrentSipHashMap} into the two JDK maps that it wraps.
 *
 * <p>Such a map sorts colliding keys into a tree if they are of one {@code Comparable} class, so one such class may go
 * in <i>bare</i>. All other keys are wrapped in a {@link HashedKey}. They have a map of their own, because a bare key
 * can have any hash, and a key of another class with the hash of a tree is sought through all of it.
 *
 * <p>The bare class and the secret are each set once, before the first key that depends on them is stored. A lookup
 * that finds one unset therefore began before any such key was in the map.
 */
final class ConcurrentPlacement<V> {
    /** Stands for a key that cannot be in the map, and equals no stored one. */
    private static final HashedKey NOWHERE = new HashedKey(new Object(), -1, KeyPolicy.STANDARD);

    final KeyPolicy policy;
    final ConcurrentHashMap<Object, V> bare;
    final ConcurrentHashMap<Object, V> wrapped;

    private volatile @Nullable Class<?> bareClass;
    private volatile @Nullable TableSecret secret;

    /** Neither map takes room before its first key. */
    ConcurrentPlacement(KeyPolicy policy, int expectedSize) {
        this.policy = policy;
        this.bare = newMap(expectedSize);
        this.wrapped = newMap(expectedSize);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A map stores only its own K.
    static <K> K unwrap(Object stored) {
        return (K) (stored instanceof HashedKey hashed ? hashed.key : stored);
    }

    /** The map for what {@link #toStore} or {@link #toFind} returned. */
    ConcurrentHashMap<Object, V> home(Object stored) {
        return stored instanceof HashedKey ? wrapped : bare;
    }

    Object toStore(Object key) {
        Class<?> type = requireNonNull(key, "key").getClass();
        if (bareClass == null && mayBeBare(type)) {
            proposeBare(type);
        }
        if (type == bareClass) {
            return key;
        }
        TableSecret drawn = secret;
        return wrap(key, policy.hashToStore(drawn != null ? drawn : drawSecret(), key));
    }

    /** A stored key, fit to be stored again without being hashed again. */
    Object toStoreAgain(Object stored) {
        return stored instanceof HashedKey hashed ? wrap(hashed.key, hashed.hash) : stored;
    }

    Object toFind(Object key) {
        if (isBare(key)) {
            return key;
        }
        int hash = hashToFind(key);
        return hash < 0 ? NOWHERE : new HashedKey(key, hash, policy);
    }

    /** Allocates nothing. */
    @Nullable
    V get(Object key) {
        if (isBare(key)) {
            return bare.get(key);
        }
        int hash = hashToFind(key);
        return hash < 0 ? null : HashedKey.get(wrapped, key, hash);
    }

    /** As {@link HashedKey#remove}. Allocates nothing. */
    @Nullable
    V remove(Object key, @Nullable Object onlyIf) {
        if (isBare(key)) {
            return HashedKey.remove(bare, key, onlyIf);
        }
        int hash = hashToFind(key);
        return hash < 0 ? null : HashedKey.remove(wrapped, key, hash, onlyIf);
    }

    /** {@code put} or {@code putIfAbsent}. */
    @Nullable
    V put(Object stored, V value, boolean replace) {
        if (!(stored instanceof HashedKey.Counting)) {
            return replace ? home(stored).put(stored, value) : home(stored).putIfAbsent(stored, value);
        }
        requireNonNull(value, "value");
        var before = new Object() {
            @Nullable
            V value;
        };
        compute(stored, old -> {
            before.value = old;
            return replace || old == null ? value : old;
        });
        return before.value;
    }

    /** The one way in for a key that may be one too many, since only here is it counted once and under the lock. */
    @Nullable
    V compute(Object stored, UnaryOperator<@Nullable V> function) {
        return home(stored).compute(stored, (unused, old) -> {
            V value = function.apply(old);
            if (old == null && value != null && stored instanceof HashedKey.Counting key && key.metTheLimit()) {
                throw policy.tooManyLike(key.key);
            }
            return value;
        });
    }

    private static <V> ConcurrentHashMap<Object, V> newMap(int expectedSize) {
        return OrderedTable.checkExpectedSize(expectedSize) == 0
                ? new ConcurrentHashMap<>()
                : new ConcurrentHashMap<>(expectedSize);
    }

    private HashedKey wrap(Object key, int hash) {
        return policy.takesAnyKey() ? new HashedKey.Counting(key, hash, policy) : new HashedKey(key, hash, policy);
    }

    private boolean isBare(Object key) {
        return requireNonNull(key, "key").getClass() == bareClass;
    }

    private int hashToFind(Object key) {
        TableSecret drawn = secret;
        return drawn == null ? KeyPolicy.UNSUPPORTED : policy.hashToFind(drawn, key);
    }

    private boolean mayBeBare(Class<?> type) {
        return policy.trustsHashCodes()
                && (type == String.class || type == Long.class || type == Integer.class || type == UUID.class);
    }

    private synchronized void proposeBare(Class<?> type) {
        if (bareClass == null) {
            bareClass = type;
        }
    }

    private synchronized TableSecret drawSecret() {
        TableSecret drawn = secret;
        if (drawn == null) {
            drawn = TableSecret.next();
            secret = drawn;
        }
        return drawn;
    }
}
