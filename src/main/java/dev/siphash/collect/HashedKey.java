package dev.siphash.collect;

import dev.siphash.collect.Directory.Listing;
import dev.siphash.internal.Scratch;
import dev.siphash.internal.ScratchPool;
import org.jspecify.annotations.Nullable;

/**
 * A key with its keyed hash, as {@link ConcurrentSipHashMap} stores it. Both subtypes below rely on the specification
 * of {@code Map}, by which a search calls the {@code equals} of its argument.
 */
class HashedKey {
    final Object key;
    final int hash;
    final KeyPolicy policy;

    HashedKey(Object key, int hash, KeyPolicy policy) {
        this.key = key;
        this.hash = hash;
        this.policy = policy;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HashedKey that && policy.isSame(key, that.key);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** Serves one update, and notes what its search meets. */
    static final class Counting extends HashedKey {
        final boolean isInDoubt;

        /** How many other keys with its hash a failed search met. It holds their lock. */
        short alike;

        /** The stored key that the search found, if that is listed. */
        @Nullable
        Listing found;

        /** Takes a hash that may have a sign. */
        Counting(Object key, int hash, KeyPolicy policy) {
            super(key, hash & Integer.MAX_VALUE, policy);
            isInDoubt = hash < 0;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            if (super.equals(other)) {
                found = other instanceof Listing listing ? listing : null;
                return true;
            }
            if (alike < Short.MAX_VALUE && other instanceof HashedKey that && policy.areAlike(key, that.key)) {
                alike++;
            }
            return false;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** Passes for a {@link HashedKey}, so that a lookup or a removal allocates nothing. */
    static final class Probe extends Scratch {
        static final ScratchPool<Probe> POOL = new ScratchPool<>(Probe::new);

        /** The stored key that the search found, if that is listed. */
        @Nullable
        Listing found;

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
            found = null;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            boolean isSame = other instanceof HashedKey that && key != null && that.policy.isSame(key, that.key);
            if (isSame && other instanceof Listing listing) {
                found = listing;
            }
            return isSame;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
