package dev.siphash.collect;

import dev.siphash.SipHashKey;
import org.jspecify.annotations.Nullable;

/**
 * Gives each key of one table its hash. While the table is <i>quick</i>, a key whose {@code hashCode} can be trusted to
 * agree with its contents is placed by that. Every other key, and every key once the table is <i>keyed</i>, is placed
 * by SipHash. {@link OrderedTable} decides when to turn, and inherits from this only to save a load for each lookup.
 */
abstract class Placement {
    /** 2^32 over the golden ratio, which spreads runs of numbers evenly over the top bits. It is no secret. */
    static final int MULTIPLIER = 0x9e3779b9;

    final KeyPolicy policy;

    private boolean keyed;

    /** The class of the latest key that was given a quick hash to store, so that most keys need no other test. */
    private @Nullable Class<?> quickClass;

    /** Drawn for the first key that needs it. */
    private @Nullable SipHashKey secret;

    Placement(KeyPolicy policy) {
        this.policy = policy;
        this.keyed = !policy.trustsHashCodes();
    }

    final boolean isKeyed() {
        return keyed;
    }

    /** Hashes a key that may be about to be added. */
    final int hash(@Nullable Object key) {
        if (key == null) {
            return 0;
        }
        if (key.getClass() != quickClass) {
            if (!isPlacedQuickly(key)) {
                return keyedHash(key);
            }
            quickClass = key.getClass();
        }
        return quickHash(key);
    }

    /** The hash of any object, or {@link KeyPolicy#UNSUPPORTED} if it cannot be in the table. Writes nothing. */
    final long hashToFind(@Nullable Object key) {
        if (key == null) {
            return 0;
        }
        if (key.getClass() == quickClass || isPlacedQuickly(key)) {
            return quickHash(key);
        }
        SipHashKey drawn = secret;
        return drawn == null ? KeyPolicy.UNSUPPORTED : policy.hashToFind(drawn, key);
    }

    private static int quickHash(Object key) {
        return key.hashCode() * MULTIPLIER;
    }

    final boolean isPlacedQuickly(Object key) {
        return !keyed && policy.trustsHashCodeOf(key.getClass());
    }

    final int keyedHash(Object key) {
        if (secret == null) {
            secret = TableSecrets.next();
        }
        return policy.hash(secret, key);
    }

    /** For good, so that nobody can make a table pay for turning again and again. */
    final void turnKeyed() {
        keyed = true;
        quickClass = null;
    }

    /** Lets an emptied table outlive the class loader of its keys. */
    final void forgetKeyClass() {
        quickClass = null;
    }
}
