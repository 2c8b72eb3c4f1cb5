package dev.siphash.collect;

import java.util.ConcurrentModificationException;

/**
 * The two arrays by which {@link OrderedTable} finds a position, and the operations on them.
 *
 * <p>A <i>cell</i> is a position plus one, and a <i>bucket</i> is the top bits of a hash. A <i>link</i> to an entry is
 * its hash with those bits replaced by its cell, so a search can rule the entry out without going to it. Zero links to
 * nothing. {@code heads} has a link to the newest entry of each bucket. {@code links} has, at each cell, a link to the
 * next older entry of its bucket, and always zero at zero.
 */
final class Chains {
    private Chains() {}

    /** As many as {@code HashMap} would have. A power of two above the capacity, so that a cell fits in its bits. */
    static int bucketsFor(int capacity) {
        return 2 * Integer.highestOneBit(capacity);
    }

    /** How many bits of a hash lie below its bucket. */
    static int shift(int[] heads) {
        return Integer.numberOfLeadingZeros(heads.length) + 1;
    }

    /** The mask for the part of a hash that a link keeps. Not negative. */
    static int lowBits(int shift) {
        return (1 << shift) - 1;
    }

    /** The link after {@code link}. Cells only descend, so even a table spoilt by a race has no endless chain. */
    static int older(int[] links, int link, int shift) {
        int older = links[link >>> shift];
        if (older >>> shift >= link >>> shift) {
            throw new ConcurrentModificationException("The table was changed by two threads at once");
        }
        return older;
    }

    /** Adds a position that is above all others. */
    static void add(int[] heads, int[] links, int position, int hash) {
        int shift = shift(heads);
        links[position + 1] = heads[hash >>> shift];
        heads[hash >>> shift] = ((position + 1) << shift) | (hash & lowBits(shift));
    }

    static void remove(int[] heads, int[] links, int position, int hash) {
        int shift = shift(heads);
        int newer = 0;
        for (int link = heads[hash >>> shift]; link >>> shift != position + 1; link = older(links, link, shift)) {
            newer = link >>> shift;
        }
        if (newer == 0) {
            heads[hash >>> shift] = links[position + 1];
        } else {
            links[newer] = links[position + 1];
        }
    }

    /** Fills in the links of the first {@code count} positions, and returns their heads. */
    static int[] build(int[] links, int[] hashes, int count) {
        int[] heads = new int[bucketsFor(hashes.length)];
        for (int position = 0; position < count; position++) {
            add(heads, links, position, hashes[position]);
        }
        return heads;
    }

    static int length(int[] heads, int[] links, int bucket) {
        int length = 0;
        for (int link = heads[bucket]; link != 0; link = older(links, link, shift(heads))) {
            length++;
        }
        return length;
    }

    static int longest(int[] heads, int[] links) {
        int longest = 0;
        for (int bucket = 0; bucket < heads.length; bucket++) {
            longest = Math.max(longest, length(heads, links, bucket));
        }
        return longest;
    }
}
