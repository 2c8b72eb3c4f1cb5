package dev.siphash.collect;

import dev.siphash.Funnel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.ConcurrentModificationException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The hash table under {@link SipHashMap} and {@link SipHashSet}.
 *
 * <p>Entries lie in insertion order at <i>positions</i> of {@code entries}, and are found through {@link Chains}. There
 * is a bucket for each position. A method that seeks a position returns a negative number if there is none.
 *
 * <p><b>The bound.</b> No chain of a {@linkplain Placement quick} table is longer than {@link #CHAIN_LIMIT}. A bucket
 * is the top bits of a hash, so growing only splits chains. They get longer in two places, {@link #append} and a
 * {@link #rebuild} into fewer buckets, and each turns the table keyed instead of passing the limit.
 *
 * <p>Removal leaves a <i>hole</i> (a null key). Both ends of a run of holes keep the run's length as their link, so
 * iteration crosses it in one step. Only a rebuild closes holes and moves entries. What must follow an entry through
 * that holds its <i>serial</i>, the number of entries that were ever added before it.
 */
final class OrderedTable<K extends @Nullable Object, V extends @Nullable Object> extends Placement {
    static final int ABSENT = -1;
    static final int CHAIN_LIMIT = 16;

    /** A map has two array elements for each entry, and no array has 2^31. */
    static final int MAX_CAPACITY = 1 << 29;

    private static final int MIN_CAPACITY = 8;
    private static final Object NULL_KEY = new Object();

    // Tables share these, which is safe only because they have no element to write to.
    private static final int[] NO_HEADS = {};
    private static final long[] NO_LONGS = {};
    private static final Object[] NO_ENTRIES = {};

    /** 1 if each key is followed by a value, and 0 if not. */
    private final int entryShift;

    private final int minCapacity;
    private final int maxCapacity;

    private int[] heads = NO_HEADS;
    private long[] links = NO_LONGS;
    private @Nullable Object[] entries = NO_ENTRIES;
    private int end;
    private int size;
    private int modCount;

    /** The serials of the positions that were filled when holes were last closed. */
    private long[] movedSerials = NO_LONGS;

    /** What each later position is short of its serial. */
    private long serialOffset;

    OrderedTable(Funnel<Object> funnel, boolean hasValues, int expectedSize, int maxCapacity) {
        super(funnel);
        this.entryShift = hasValues ? 1 : 0;
        this.maxCapacity = maxCapacity;
        this.minCapacity = capacityFor(KeyHashing.checkExpectedSize(expectedSize), MIN_CAPACITY, maxCapacity);
    }

    OrderedTable(Funnel<Object> funnel, boolean hasValues) {
        this(funnel, hasValues, 0, MAX_CAPACITY);
    }

    int size() {
        return size;
    }

    boolean hasValues() {
        return entryShift == 1;
    }

    int modCount() {
        return modCount;
    }

    void checkUnchangedSince(int expectedModCount) {
        if (modCount != expectedModCount) {
            throw new ConcurrentModificationException();
        }
    }

    /** The position of any object. Writes nothing. */
    int find(@Nullable Object key) {
        long hash = hashToFind(key);
        return hash == KeyHashing.UNSUPPORTED ? ABSENT : find(key, (int) hash);
    }

    /** The position of a key, or else a <i>miss</i>: the complement of the number of entries that were examined. */
    int find(@Nullable Object key, int hash) {
        Object wanted = key == null ? NULL_KEY : key;
        int bucket = Chains.bucket(heads, hash);
        int examined = 0;
        for (int cell = bucket < heads.length ? heads[bucket] : 0; cell != 0; examined++) {
            long link = links[cell - 1];
            if (Chains.hashOf(link) == hash) {
                Object candidate = entries[(cell - 1) << entryShift];
                if (candidate == wanted || wanted.equals(candidate) || AsciiCase.joins(funnel, wanted, candidate)) {
                    return cell - 1;
                }
            }
            cell = Chains.older(link, cell);
        }
        return ~examined;
    }

    /** The position of a key if it has the given value. */
    int findEntry(@Nullable Object key, @Nullable Object value) {
        int position = find(key);
        return position >= 0 && Objects.equals(valueAt(position), value) ? position : ABSENT;
    }

    /** Adds a key, given its hash and its miss since the table last changed, and returns its position. */
    int append(K key, int hash, int miss) {
        int placed = end == links.length || ~miss >= CHAIN_LIMIT ? prepareFor(key, hash) : hash;
        int position = end++;
        entries[position << entryShift] = key == null ? NULL_KEY : key;
        Chains.add(heads, links, position, placed);
        size++;
        modCount++;
        return position;
    }

    /** Adds a key that cannot be hashed yet. Iteration shows it, but no search finds it. */
    int appendUnplaced(K key) {
        if (!isKeyed()) { // Now, since turning later would hash this key.
            rebuild(capacityFor(size + 1), true);
        }
        return append(key, size * MULTIPLIER, ABSENT);
    }

    /** Makes room in a new table for so many entries, which unlike the expected size it may give back later. */
    void reserve(int count) {
        if (count > 0) {
            rebuild(capacityFor(count), false);
        }
    }

    /** Takes the result of a search, and tells whether it had found something. */
    boolean removeIfPresent(int position) {
        if (position < 0) {
            return false;
        }
        removeAt(position);
        return true;
    }

    /** Removes an entry, and returns the position of the one that followed it. */
    int removeAt(int position) {
        int current = position;
        if (isMostlyEmpty()) { // First, so that running out of memory removes nothing.
            long serial = serialAt(position);
            shrink();
            current = positionOf(serial);
        }
        return unlink(current);
    }

    /** Removes every entry but those at the given positions, and tells whether there were any. */
    boolean retain(BitSet positions) {
        int before = size;
        for (int position = first(); position >= 0; ) {
            position = positions.get(position) ? after(position) : unlink(position);
        }
        if (size != before && isMostlyEmpty()) {
            shrink();
        }
        return size != before;
    }

    void clear() {
        if (links.length > minCapacity) {
            heads = NO_HEADS;
            links = NO_LONGS;
            entries = NO_ENTRIES;
        } else if (end > 0) {
            Arrays.fill(heads, 0);
            Arrays.fill(entries, 0, end << entryShift, null);
        }
        forgetKeyClass();
        movedSerials = NO_LONGS;
        serialOffset += end;
        end = 0;
        size = 0;
        modCount++;
    }

    int first() {
        return after(-1);
    }

    int last() {
        return size == 0 ? ABSENT : end - 1 - holesAt(end - 1);
    }

    /** The position that follows an entry's. */
    int after(int position) {
        int next = position + 1 + holesAt(position + 1);
        return next > position && next < end ? next : ABSENT;
    }

    long serialAt(int position) {
        return position < movedSerials.length ? movedSerials[position] : serialOffset + position;
    }

    /** Where the entry with a serial is now, unless it was removed. */
    int positionOf(long serial) {
        int position = serial - serialOffset >= movedSerials.length
                ? (int) (serial - serialOffset)
                : Arrays.binarySearch(movedSerials, serial);
        return position >= 0 && entries[position << entryShift] != null ? position : ABSENT;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Null only if K allowed it in.
    K keyAt(int position) {
        Object key = entries[position << entryShift];
        return key == NULL_KEY ? null : (K) key;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Null only if V allowed it in.
    V valueAt(int position) {
        return (V) entries[2 * position + 1];
    }

    /** Returns the old value. */
    V setValueAt(int position, V value) {
        V old = valueAt(position);
        entries[2 * position + 1] = value;
        return old;
    }

    private int unlink(int position) {
        int next = after(position);
        Chains.remove(heads, links, position);
        entries[position << entryShift] = null;
        entries[(position << entryShift) + entryShift] = null;
        int before = position > 0 ? holesAt(position - 1) : 0;
        int after = holesAt(position + 1);
        links[position - before] = before + 1L + after;
        links[position + after] = before + 1L + after;
        size--;
        modCount++;
        return next;
    }

    /** The length of the run of holes that starts or ends at a position. */
    private int holesAt(int position) {
        return position < end && entries[position << entryShift] == null ? (int) links[position] : 0;
    }

    /** Sees to it that the table, and the key's chain, can take one more. Returns the hash that the key has then. */
    private int prepareFor(K key, int hash) {
        boolean wasKeyed = isKeyed();
        if (end == links.length) {
            if (size == maxCapacity) {
                throw new IllegalStateException(
                        "The table is full: it cannot hold more than " + maxCapacity + " entries");
            }
            rebuild(capacityFor(size + size / 4 + 1), false);
        }
        if (!isKeyed() && Chains.length(heads[Chains.bucket(heads, hash)], links) >= CHAIN_LIMIT) {
            rebuild(links.length, true);
        }
        return isKeyed() == wasKeyed ? hash : hash(key);
    }

    /** Far enough below where it grows that the rebuilds cost each operation a constant. */
    private boolean isMostlyEmpty() {
        return size <= links.length / 8 && links.length > minCapacity;
    }

    private void shrink() {
        rebuild(capacityFor(2 * size), false);
    }

    /** Makes everything before it changes anything, so that running out of memory leaves the table whole. */
    private void rebuild(int capacity, boolean isFlooded) {
        long[] newLinks = new long[capacity];
        @Nullable Object[] newEntries = new Object[capacity << entryShift];
        long[] newSerials = packInto(newLinks, newEntries);
        int[] newHeads = Chains.build(newLinks, size);
        if (isFlooded || (!isKeyed() && capacity < links.length && Chains.longest(newHeads, newLinks) > CHAIN_LIMIT)) {
            hashAgainByKey(newLinks, newEntries);
            newHeads = Chains.build(newLinks, size);
            turnKeyed();
        }
        heads = newHeads;
        links = newLinks;
        entries = newEntries;
        movedSerials = newSerials;
        serialOffset += end - size;
        end = size;
        modCount++;
    }

    /** Copies the entries without their holes, and returns what {@link #movedSerials} must then be. */
    private long[] packInto(long[] newLinks, @Nullable Object[] newEntries) {
        if (size == end) {
            System.arraycopy(links, 0, newLinks, 0, size);
            System.arraycopy(entries, 0, newEntries, 0, size << entryShift);
            return movedSerials;
        }
        long[] serials = new long[size];
        int to = 0;
        for (int from = first(); from >= 0; from = after(from), to++) {
            serials[to] = serialAt(from);
            newLinks[to] = links[from];
            newEntries[to << entryShift] = entries[from << entryShift];
            newEntries[(to << entryShift) + entryShift] = entries[(from << entryShift) + entryShift];
        }
        return serials;
    }

    /** Keys that were placed by SipHash all along keep their hashes. */
    private void hashAgainByKey(long[] newLinks, @Nullable Object[] newEntries) {
        for (int position = 0; position < size; position++) {
            Object key = Objects.requireNonNull(newEntries[position << entryShift]);
            if (isPlacedQuickly(key)) {
                newLinks[position] = Chains.link(keyedHash(key), 0);
            }
        }
    }

    private int capacityFor(int wanted) {
        return capacityFor(wanted, minCapacity, maxCapacity);
    }

    /** The next power of two, within limits. */
    private static int capacityFor(int wanted, int min, int max) {
        return Integer.highestOneBit(Math.max(min, Math.min(wanted, max)) - 1) << 1;
    }
}
