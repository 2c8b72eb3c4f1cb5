package dev.siphash.collect;

import java.util.ConcurrentModificationException;

/**
 * The two arrays by which {@link OrderedTable} finds a position, and the operations on them.
 *
 * <p>A <i>cell</i> is a position plus one, or zero for none. {@code heads} has the cell of the newest entry of each
 * bucket. {@code links} has, at each position, the entry's hash in the high half and the cell of the next older entry
 * of its bucket in the low half.
 */
final class Chains {
    private Chains() {}

    /** The top bits of a hash. For no heads at all, this is out of range. */
    static int bucket(int[] heads, int hash) {
        return hash >>> (Integer.numberOfLeadingZeros(heads.length) + 1);
    }

    static int hashOf(long link) {
        return (int) (link >>> 32);
    }

    static long link(int hash, int cell) {
        return ((long) hash << 32) | cell;
    }

    /**
     * The cell that follows {@code cell}. Cells only descend, so even a table spoilt by a race has no endless chain.
     */
    static int older(long link, int cell) {
        if ((int) link >= cell) {
            throw new ConcurrentModificationException("The table was changed by two threads at once");
        }
        return (int) link;
    }

    /** Adds a position that is above all others. */
    static void add(int[] heads, long[] links, int position, int hash) {
        int bucket = bucket(heads, hash);
        links[position] = link(hash, heads[bucket]);
        heads[bucket] = position + 1;
    }

    static void remove(int[] heads, long[] links, int position) {
        int bucket = bucket(heads, hashOf(links[position]));
        int rest = (int) links[position];
        int newer = 0;
        for (int cell = heads[bucket]; cell != position + 1; cell = older(links[cell - 1], cell)) {
            newer = cell;
        }
        if (newer == 0) {
            heads[bucket] = rest;
        } else {
            links[newer - 1] = link(hashOf(links[newer - 1]), rest);
        }
    }

    /** New heads for the first {@code count} positions, of whose links only the hashes need be right. */
    static int[] build(long[] links, int count) {
        int[] heads = new int[links.length];
        for (int position = 0; position < count; position++) {
            add(heads, links, position, hashOf(links[position]));
        }
        return heads;
    }

    static int length(int head, long[] links) {
        int length = 0;
        for (int cell = head; cell != 0; cell = older(links[cell - 1], cell)) {
            length++;
        }
        return length;
    }

    static int longest(int[] heads, long[] links) {
        int longest = 0;
        for (int head : heads) {
            longest = Math.max(longest, length(head, links));
        }
        return longest;
    }
}
