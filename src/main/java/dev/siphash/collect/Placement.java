package dev.siphash.collect;

import dev.siphash.collect.Directory.Listing;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives each key of one table its hash, which has 31 bits. While the table is <i>quick</i>, a key whose
 * {@code hashCode} the policy trusts is placed by that. Every other key, and every key once the table is <i>keyed</i>,
 * is placed by a {@link Directory}. {@link OrderedTable} decides when to turn, and inherits from this to save an object
 * and a load.
 */
abstract class Placement {
    // Those of MurmurHash3's finalizer. They are no secret.
    static final int FIRST_MULTIPLIER = 0x85ebca6b;
    static final int SECOND_MULTIPLIER = 0xc2b2ae35;

    // The traits. Most tables have none, so one test sends a lookup on its shortest way.
    static final int STRICT = 1;
    static final int KEYED = 2;
    static final int ACCESS_ORDER = 4;

    /** Its keys come from a table that took them. */
    static final int RESTORING = 8;

    /** Not zero, so that the table's stand-in for null is not shown to the equals of each key with that hashCode. */
    private static final int NULL_HASH = 0x6e756c6c;

    final KeyPolicy policy;

    private byte traits;

    /** The class of a strict table's latest key with a quick hash, so that most keys need no other test. */
    private @Nullable Class<?> quickClass;

    /** Made for the first key that needs it. */
    private @Nullable OwnDirectory directory;

    Placement(KeyPolicy policy) {
        this.policy = policy;
        this.traits = (byte) (policy.takesAnyKey() ? 0 : policy.trustsHashCodes() ? STRICT : STRICT | KEYED);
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

    final boolean hasNoTraits() {
        return traits == 0;
    }

    final boolean has(int anyOfTheseTraits) {
        return (traits & anyOfTheseTraits) != 0;
    }

    final void set(int trait, boolean isOn) {
        traits = (byte) (isOn ? traits | trait : traits & ~trait);
    }

    /** Hashes a key that may be about to be added. The hash has a sign if the key is in doubt. */
    final int hash(@Nullable Object key) {
        if (key == null) {
            return NULL_HASH;
        }
        if (has(STRICT | KEYED) && key.getClass() != quickClass) {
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
        if (key.getClass() == quickClass || isPlacedQuickly(key)) {
            return spread(key.hashCode());
        }
        Directory made = directory;
        return made == null ? KeyPolicy.UNSUPPORTED : made.hashToFind(key);
    }

    final boolean isPlacedQuickly(Object key) {
        return !has(KEYED) && policy.trustsHashCodeOf(key.getClass());
    }

    final int keyedHash(Object key) {
        if (directory == null) {
            directory = new OwnDirectory(policy);
        }
        Listing listing = directory.find(key);
        return listing != null ? listing.hash : directory.hashContents(key, directory.notes);
    }

    abstract @Nullable Object keyAt(int position);

    /** Whether a new key is in doubt, or its search has examined a crowd. */
    static boolean isUnusual(int hash, int miss) {
        return (hash | (Directory.CROWD + miss)) < 0;
    }

    /** How many keys have a new key's hash. Only at the limit is it worth leaving out any that have it by chance. */
    final int countAlike(Object key, int hash, int[] index, int mask) {
        int count = Chains.count(index, mask, hash, position -> true);
        return count < TooManyCollisionsException.LIMIT
                ? count
                : Chains.count(index, mask, hash, position -> policy.areAlike(key, keyAt(position)));
    }

    /** Takes a new key's keyed hash, and how many keys have it. Returns the hash to add it with, or else refuses it. */
    final int admit(Object key, int hash, int alike) {
        OwnDirectory own = directory;
        if (own == null) {
            return hash;
        }
        Listing listing = own.enter(key, hash, alike, false, has(RESTORING));
        if (listing == null) {
            policy.checkRoom(key, alike, has(RESTORING));
            return hash & Integer.MAX_VALUE;
        }
        own.release(listing);
        try {
            policy.checkRoom(key, listing.rivals, has(RESTORING));
            own.listings = own.listings == null ? new IdentityHashMap<>() : own.listings;
            own.drop(own.listings.put(key, listing));
            return listing.hash;
        } catch (RuntimeException | Error e) {
            own.drop(listing);
            throw e;
        }
    }

    /** Takes a key that is being removed, and where its entry is, since an object that changes can be added twice. */
    final void forget(@Nullable Object key, int[] index, int mask, int position) {
        OwnDirectory own = directory;
        if (own == null || own.listings == null) {
            return;
        }
        Listing listing = own.listings.get(key);
        if (listing != null && (listing.hash == Chains.hashAt(index, mask, position) || isPlacedQuickly(listing.key))) {
            own.drop(listing);
            own.listings.remove(key);
            if (own.listings.isEmpty()) {
                own.clear();
            }
        }
    }

    /** For good, so that nobody can make a table pay for turning again and again. */
    final void turnKeyed() {
        set(KEYED, true);
        quickClass = null;
    }

    /** Lets an emptied table outlive the class loader of its keys. */
    final void forgetAll() {
        quickClass = null;
        if (directory != null) {
            directory.clear();
        }
    }

    /** Finds a stored key's listing by identity, so that removal need not hash it. */
    private static final class OwnDirectory extends Directory {
        final KeyPolicy.Notes notes = policy.newNotes();

        @Nullable
        IdentityHashMap<Object, Listing> listings;

        OwnDirectory(KeyPolicy policy) {
            super(policy);
        }

        void drop(@Nullable Listing listing) {
            if (listing != null) {
                prune(listing, unused -> false);
            }
        }

        @Override
        void clear() {
            super.clear();
            listings = null;
        }
    }
}
