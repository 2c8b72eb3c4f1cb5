package dev.siphash.collect;

import java.util.ConcurrentModificationException;

/**
 * The one {@code int[]} by which {@link OrderedTable} finds a position, and the operations on it.
 *
 * <p>This <i>index</i> has a power of two of <i>heads</i>, one for each bucket, and then a <i>link</i> for each
 * position. A hash has 31 bits: its bucket, and then {@code shift} <i>low bits</i>. Every element is laid out likewise,
 * as an offset into the index and then the low bits of a hash:
 *
 * <pre>
 * element                     offset                        low bits of
 * the head of a bucket        the newest entry's link       that entry
 * the link of an entry        the next older entry's link   its own entry
 * the link of the oldest      the bucket's head             its own entry
 * </pre>
 *
 * <p>An empty bucket's head is zero. Two things follow. An element is negative exactly when it leads to an entry. And
 * the oldest entry's link is its hash, so any entry's hash can be put together again, and none need be stored.
 */
final class Chains {
    private Chains() {}

    /** The shift that gives as many buckets as {@code HashMap} would have. */
    static int shiftFor(int capacity) {
        return Integer.numberOfLeadingZeros(capacity + (capacity + 2) / 3 - 1) - 1;
    }

    /** How many buckets there are, which is also where the links begin. */
    static int buckets(int shift) {
        return Integer.MIN_VALUE >>> shift;
    }

    /** The position that a negative element leads to. */
    static int position(int element, int shift) {
        return (element & Integer.MAX_VALUE) >>> shift;
    }

    /** The link that a negative element leads to. Offsets only descend, so not even a race makes an endless chain. */
    static int follow(int[] index, int element, int shift) {
        int link = index[element >>> shift];
        if (link >>> shift >= element >>> shift) {
            throw new ConcurrentModificationException("The table was changed by two threads at once");
        }
        return link;
    }

    static boolean haveSameLowBits(int a, int b, int shift) {
        return ((a ^ b) << -shift) == 0;
    }

    /** Adds a position that is above all others. */
    static void add(int[] index, int shift, int position, int hash) {
        int offset = buckets(shift) + position;
        index[offset] = redirect(hash, index[hash >>> shift], shift);
        index[hash >>> shift] = withOffsetOf(offset << shift, hash, shift);
    }

    static void remove(int[] index, int shift, int position) {
        int offset = buckets(shift) + position;
        int removed = index[offset];
        int oldest = removed;
        while (oldest < 0) {
            oldest = follow(index, oldest, shift);
        }
        int bucket = oldest >>> shift;
        int newer = bucket;
        for (int element = index[bucket]; element >>> shift != offset; element = follow(index, element, shift)) {
            newer = element >>> shift;
        }
        if (newer != bucket) {
            index[newer] = withOffsetOf(removed, index[newer], shift);
        } else {
            index[bucket] = removed < 0 ? withOffsetOf(removed, index[removed >>> shift], shift) : 0;
        }
    }

    /**
     * Writes the hashes of the first {@code count} positions to {@code target} from {@code start}, which may be the
     * links themselves. What is not negative is copied as it is.
     */
    static void recoverHashes(int[] index, int shift, int count, int[] target, int start) {
        for (int position = 0, links = buckets(shift); position < count; position++) {
            int link = index[links + position];
            int leadsOn = link >> 31; // A mask, since a branch would often be mispredicted.
            int olderHash = target[start + (position(link, shift) & leadsOn)];
            target[start + position] = link ^ ((link ^ olderHash) & (leadsOn << shift));
        }
    }

    /** Chains the first {@code count} positions of an index that has no heads, and hashes in place of links. */
    static void build(int[] index, int shift, int count) {
        for (int position = 0, links = buckets(shift); position < count; position++) {
            add(index, shift, position, index[links + position]);
        }
    }

    /** How many entries the bucket of a hash has. */
    static int length(int[] index, int shift, int hash) {
        int length = 0;
        for (int element = index[hash >>> shift]; element < 0; element = follow(index, element, shift)) {
            length++;
        }
        return length;
    }

    static int longest(int[] index, int shift) {
        int longest = 0;
        for (int bucket = 0; bucket < buckets(shift); bucket++) {
            longest = Math.max(longest, length(index, shift, bucket << shift));
        }
        return longest;
    }

    /** A hash as a link to wherever a head leads, or the hash itself if that is nowhere. */
    private static int redirect(int hash, int head, int shift) {
        return hash ^ ((hash ^ head) & ((head >> 31) << shift));
    }

    private static int withOffsetOf(int element, int lowBits, int shift) {
        return lowBits ^ ((lowBits ^ element) & (-1 << shift));
    }
}
