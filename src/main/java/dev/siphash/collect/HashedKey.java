package dev.siphash.collect;

import dev.siphash.internal.Scratch;
import dev.siphash.internal.ScratchPool;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A key with its keyed hash, as {@link ConcurrentSipHashMap} stores it. Both subtypes below rely on the specification
 * of {@code Map}, by which a search calls the {@code equals} of its argument.
 */
class HashedKey {
    private static final ScratchPool<Probe> PROBES = new ScratchPool<>(Probe::new);

    final Object key;
    final int hash;
    final KeyPolicy policy;

    HashedKey(Object key, int hash, KeyPolicy policy) {
        this.key = key;
        this.hash = hash;
        this.policy = policy;
    }

    /** Looks a key up, and removes it if asked to, without allocating a wrapper for it. */
    static <V> @Nullable V find(Map<Object, V> map, Object key, int hash, boolean remove) {
        try (Probe probe = PROBES.borrow()) {
            probe.key = key;
            probe.hash = hash;
            try {
                return remove ? map.remove(probe) : map.get(probe);
            } finally {
                probe.erase();
            }
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HashedKey that && policy.isSame(key, that.key);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** Serves one call of {@code compute}, and counts the keys with its hash that the search meets. */
    static final class Counting extends HashedKey {
        private int comparisons;

        Counting(Object key, int hash, KeyPolicy policy) {
            super(key, hash, policy);
        }

        /** Whether the search, which failed, met as many keys as may have one hash. It holds their lock. */
        boolean metTheLimit() {
            return comparisons >= TooManyCollisionsException.LIMIT;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            comparisons++;
            return super.equals(other);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** Passes for a {@link HashedKey}. */
    private static final class Probe extends Scratch {
        private @Nullable Object key;
        private int hash;

        @Override
        protected void erase() {
            key = null;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof HashedKey that && key != null && that.policy.isSame(key, that.key);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
