package dev.siphash.collect;

import dev.siphash.internal.Scratch;
import dev.siphash.internal.ScratchPool;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A key with its keyed hash, as {@link ConcurrentSipHashMap} stores it. */
final class HashedKey {
    private static final ScratchPool<Probe> PROBES = new ScratchPool<>(Probe::new);

    private final Object key;
    private final int hash;
    private final KeyPolicy policy;

    HashedKey(Object key, int hash, KeyPolicy policy) {
        this.key = key;
        this.hash = hash;
        this.policy = policy;
    }

    /** Looks a key up without allocating a wrapper for it. */
    static <V> @Nullable V get(Map<Object, V> map, Object key, int hash) {
        try (Probe probe = PROBES.borrow()) {
            probe.key = key;
            probe.hash = hash;
            try {
                return map.get(probe);
            } finally {
                probe.erase();
            }
        }
    }

    Object key() {
        return key;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HashedKey that && that.holds(key);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    private boolean holds(Object wanted) {
        return policy.isSame(wanted, key);
    }

    /** Passes for a {@link HashedKey} in {@code Map.get}, which is specified to call the argument's equals. */
    private static final class Probe extends Scratch {
        private @Nullable Object key;
        private int hash;

        @Override
        protected void erase() {
            key = null;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof HashedKey that && key != null && that.holds(key);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
