package dev.siphash.collect;

import dev.siphash.internal.PerThread;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A key with its keyed hash, as {@link ConcurrentSipHashMap} stores it. Only a thread's probe is ever changed. */
final class HashedKey {
    private static final PerThread<HashedKey> PROBE = new PerThread<>(() -> new HashedKey(null, 0));

    private @Nullable Object key;
    private int hash;

    HashedKey(@Nullable Object key, int hash) {
        this.key = key;
        this.hash = hash;
    }

    /** Looks a key up without allocating a wrapper for it. */
    static <V> @Nullable V get(Map<HashedKey, V> map, Object key, int hash) {
        HashedKey probe = PROBE.get();
        if (probe.key != null) { // A key's equals is itself looking something up.
            probe = PROBE.renew();
        }
        probe.key = key;
        probe.hash = hash;
        try {
            return map.get(probe);
        } finally {
            probe.key = null;
        }
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A map wraps only its own K for storing.
    <K> K key() {
        return (K) Objects.requireNonNull(key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HashedKey that && Objects.equals(key, that.key);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
