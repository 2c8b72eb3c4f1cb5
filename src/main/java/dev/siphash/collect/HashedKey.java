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

    /** Looks a key up without allocating a wrapper for it. */
    static <V> @Nullable V get(Map<Object, V> map, Object key, int hash) {
        try (Probe probe = PROBES.borrow()) {
            try {
                return map.get(probe.passFor(key, hash));
            } finally {
                probe.erase();
            }
        }
    }

    /** Runs a removal on a stand-in for the key, since there may be no memory for a wrapper. */
    static <V> @Nullable V remove(Map<Object, V> map, Object key, int hash, @Nullable Object onlyIf) {
        try (Probe probe = PROBES.borrow()) {
            try {
                return remove(map, probe.passFor(key, hash), onlyIf);
            } finally {
                probe.erase();
            }
        }
    }

    /** Removes a key, but if a value is given, only with that. Returns null if it removed nothing. */
    @SuppressWarnings("unchecked") // The value equals one of the map's, and its caller only compares it with null.
    static <V> @Nullable V remove(Map<Object, V> map, Object key, @Nullable Object onlyIf) {
        if (onlyIf == null) {
            return map.remove(key);
        }
        return map.remove(key, onlyIf) ? (V) onlyIf : null;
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
        private int alike;

        Counting(Object key, int hash, KeyPolicy policy) {
            super(key, hash, policy);
        }

        /** Whether the search, which failed, met as many keys as may have one hash. It holds their lock. */
        boolean metTheLimit() {
            return alike >= TooManyCollisionsException.LIMIT;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            boolean isSame = super.equals(other);
            if (!isSame && other instanceof HashedKey that && policy.areAlike(key, that.key)) {
                alike++;
            }
            return isSame;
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

        Probe passFor(Object newKey, int newHash) {
            key = newKey;
            hash = newHash;
            return this;
        }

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
