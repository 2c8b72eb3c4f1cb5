package dev.siphash.collect;

import static java.util.Objects.requireNonNull;

import dev.siphash.SipHashKey;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns the keys of a {@link ConcurrentSipHashMap} into those of the map that it wraps.
 *
 * <p>That map sorts colliding keys into a tree if they are of one {@code Comparable} class, so one such class may go in
 * <i>bare</i>. A second would defeat the tree. All other keys go in as a {@link HashedKey}.
 *
 * <p>The bare class and the secret are each set once, before the first key that depends on them is stored. A lookup
 * that finds one unset therefore began before any such key was in the map.
 */
final class ConcurrentPlacement {
    /** Stands for a key that cannot be in the map, and equals no stored one. */
    private static final Object NOWHERE = new Object();

    final KeyPolicy policy;

    private volatile @Nullable Class<?> bareClass;
    private volatile @Nullable SipHashKey secret;

    ConcurrentPlacement(KeyPolicy policy) {
        this.policy = policy;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A map stores only its own K.
    static <K> K unwrap(Object stored) {
        return (K) (stored instanceof HashedKey hashed ? hashed.key() : stored);
    }

    Object toStore(Object key) {
        Class<?> type = requireNonNull(key, "key").getClass();
        if (bareClass == null && mayBeBare(type)) {
            proposeBare(type);
        }
        if (type == bareClass) {
            return key;
        }
        SipHashKey drawn = secret;
        return new HashedKey(key, policy.hash(drawn != null ? drawn : drawSecret(), key), policy);
    }

    Object toFind(Object key) {
        if (isBare(key)) {
            return key;
        }
        long hash = hashToFind(key);
        return hash == KeyPolicy.UNSUPPORTED ? NOWHERE : new HashedKey(key, (int) hash, policy);
    }

    /** {@code map.get(toFind(key))}, without allocating. */
    <V> @Nullable V get(Map<Object, V> map, Object key) {
        if (isBare(key)) {
            return map.get(key);
        }
        long hash = hashToFind(key);
        return hash == KeyPolicy.UNSUPPORTED ? null : HashedKey.get(map, key, (int) hash);
    }

    private boolean isBare(Object key) {
        return requireNonNull(key, "key").getClass() == bareClass;
    }

    private long hashToFind(Object key) {
        SipHashKey drawn = secret;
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

    private synchronized SipHashKey drawSecret() {
        SipHashKey drawn = secret;
        if (drawn == null) {
            drawn = TableSecrets.next();
            secret = drawn;
        }
        return drawn;
    }
}
