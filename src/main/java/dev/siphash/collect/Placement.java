package dev.siphash.collect;

import org.jspecify.annotations.Nullable;

/**
 * Gives each key of one table its hash, which has 31 bits. While the table is <i>quick</i>, a key whose
 * {@code hashCode} the policy trusts is placed by that. Every other key, and every key once the table is <i>keyed</i>,
 * is placed by SipHash. {@link OrderedTable} decides when to turn, and inherits from this to save an object and a load.
 */
abstract class Placement {
    // Those of MurmurHash3's finalizer. They are no secret.
    static final int FIRST_MULTIPLIER = 0x85ebca6b;
    static final int SECOND_MULTIPLIER = 0xc2b2ae35;

    /** Not zero, so that the table's stand-in for null is not shown to the equals of each key with that hashCode. */
    private static final int NULL_HASH = 0x6e756c6c;

    /** The quick class of a quick table for any key. It is the class of no object. */
    private static final Class<?> EVERY_CLASS = void.class;

    final KeyPolicy policy;

    private boolean keyed;

    /** The class of the latest key that was given a quick hash to store, so that most keys need no other test. */
    private @Nullable Class<?> quickClass;

    /** Drawn for the first key that needs it. */
    private @Nullable TableSecret secret;

    Placement(KeyPolicy policy) {
        this.policy = policy;
        this.keyed = !policy.trustsHashCodes();
        forgetKeyClass();
    }

    /**
     * One multiplication would not do: whatever the multiplier, it sends some runs of evenly spaced numbers to one
     * bucket. This sends no run of 17 from zero to one, for any of the 2^32 spacings. A product's best bits are its
     * highest, and reversing its bytes brings them down in one instruction.
     */
    static int spread(int hashCode) {
        int mixed = (hashCode ^ (hashCode >>> 16)) * FIRST_MULTIPLIER;
        return Integer.reverseBytes((mixed ^ (mixed >>> 15)) * SECOND_MULTIPLIER) & Integer.MAX_VALUE;
    }

    final boolean isKeyed() {
        return keyed;
    }

    /** Hashes a key that may be about to be added. */
    final int hash(@Nullable Object key) {
        if (key == null) {
            return NULL_HASH;
        }
        if (key.getClass() != quickClass && quickClass != EVERY_CLASS) {
            if (!isPlacedQuickly(key)) {
                return keyedHash(key);
            }
            quickClass = key.getClass();
        }
        return spread(key.hashCode());
    }

    /** The hash of any object, or a negative number if it cannot be in the table. Writes nothing. */
    final int hashToFind(@Nullable Object key) {
        if (key == null) {
            return NULL_HASH;
        }
        if (key.getClass() == quickClass || quickClass == EVERY_CLASS || isPlacedQuickly(key)) {
            return spread(key.hashCode());
        }
        TableSecret drawn = secret;
        return drawn == null ? KeyPolicy.UNSUPPORTED : policy.hashToFind(drawn, key);
    }

    final boolean isPlacedQuickly(Object key) {
        return !keyed && policy.trustsHashCodeOf(key.getClass());
    }

    final int keyedHash(Object key) {
        if (secret == null) {
            secret = TableSecret.next();
        }
        return policy.hashToStore(secret, key);
    }

    /** For good, so that nobody can make a table pay for turning again and again. */
    final void turnKeyed() {
        keyed = true;
        quickClass = null;
    }

    /** Lets an emptied table outlive the class loader of its keys. */
    final void forgetKeyClass() {
        quickClass = policy.takesAnyKey() && !keyed ? EVERY_CLASS : null;
    }
}
