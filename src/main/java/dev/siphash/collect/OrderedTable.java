package dev.siphash.collect;

import java.util.Arrays;
import java.util.BitSet;
import java.util.ConcurrentModificationException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The hash table under {@link SipHashMap} and {@link SipHashSet}.
 *
 * <p>Entries lie in insertion order at <i>positions</i> of {@code keys}, {@code values} and {@code hashes}, and are
 * found through {@link Chains}. A method that seeks a position returns a negative number if there is none.
 *
 * <p><b>The bound.</b> No chain of a {@linkplain Placement quick} table is longer than {@link #CHAIN_LIMIT}. A bucket
 * is the top bits of a hash, so growing only splits chains. They get longer in two places, {@link #append} and a
 * {@link #rebuild} into fewer buckets, and each turns the table keyed instead of passing the limit.
 *
 * <p>Removal leaves a <i>hole</i> (a null key). Both ends of a run of holes keep the run's length as their hash, so
 * iteration crosses it in one step. Only a rebuild closes holes and moves entries. What must follow an entry through
 * that holds its <i>serial</i>, the number of entries that were ever added before it.
 */
final class OrderedTable<K extends @Nullable Object, V extends @Nullable Object> extends Placement {
    static final int ABSENT = -1;
    static final int CHAIN_LIMIT = 16;

    /** There are twice as many buckets, and no array has 2^31 elements. */
    static final int MAX_CAPACITY = 1 << 29;

    private static final int MIN_CAPACITY = 8;
    private static final Object NULL_KEY = new Object();

    // Tables share these, which is safe only because they have no element to write to.
    private static final int[] NO_INTS = {};
    private static final long[] NO_LONGS = {};
    private static final Object[] NO_OBJECTS = {};

    private final boolean hasValues;
    private final int minCapacity;
    private final int maxCapacity;

    private int[] heads = NO_INTS;
    private int[] links = NO_INTS;
    private int[] hashes = NO_INTS;
    private @Nullable Object[] keys = NO_OBJECTS;
    private @Nullable Object[] values = NO_OBJECTS;
    private int end;
    private int size;
    private int modCount;

    // These follow from the number of heads, but working them out would cost a tenth of a search.
    private int shift;
    private int lowBits;

    /** The serials of the positions that were filled when holes were last closed. */
    private long[] movedSerials = NO_LONGS;

    /** What each later position is short of its serial. */
    private long serialOffset;

    OrderedTable(KeyPolicy policy, boolean hasValues, int expectedSize, int maxCapacity) {
        super(policy);
        this.hasValues = hasValues;
        this.maxCapacity = maxCapacity;
        this.minCapacity = capacityFor(checkExpectedSize(expectedSize), MIN_CAPACITY, maxCapacity);
    }

    OrderedTable(KeyPolicy policy, boolean hasValues) {
        this(policy, hasValues, 0, MAX_CAPACITY);
    }

    static int checkExpectedSize(int expectedSize) {
        if (expectedSize < 0) {
            throw new IllegalArgumentException("The expected size is negative: " + expectedSize);
        }
        return expectedSize;
    }

    int size() {
        return size;
    }

    boolean hasValues() {
        return hasValues;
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
        return hash == KeyPolicy.UNSUPPORTED ? ABSENT : find(key, (int) hash);
    }

    /** The position of a key, or else a <i>miss</i>: the complement of the number of entries that were examined. */
    int find(@Nullable Object key, int hash) {
        int bucket = hash >>> shift;
        if (bucket < 0 || bucket >= heads.length) { // Only with no heads. This form replaces the bounds check.
            return ABSENT;
        }
        Object wanted = key == null ? NULL_KEY : key;
        int head = heads[bucket];
        // Steps past a wrong first entry without a branch, which would be mispredicted in every fifth search.
        int isWrong = -((head ^ hash) & lowBits) >> 31;
        int link = (head & ~isWrong) | links[(head & isWrong) >>> shift];
        int examined = -isWrong;
        for (; link != 0; link = Chains.older(links, link, shift), examined++) {
            if (((link ^ hash) & lowBits) == 0) {
                int position = (link >>> shift) - 1;
                Object candidate = keys[position];
                if (policy.isSame(wanted, candidate)) {
                    return position;
                }
            }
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
        int placed = end == keys.length || ~miss >= CHAIN_LIMIT ? prepareFor(key, hash) : hash;
        int position = end++;
        keys[position] = key == null ? NULL_KEY : key;
        hashes[position] = placed;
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
        if (keys.length > minCapacity) {
            heads = NO_INTS;
            links = NO_INTS;
            hashes = NO_INTS;
            keys = NO_OBJECTS;
            values = NO_OBJECTS;
        } else if (end > 0) {
            Arrays.fill(heads, 0);
            Arrays.fill(keys, 0, end, null);
            Arrays.fill(values, 0, hasValues ? end : 0, null);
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
        return position >= 0 && keys[position] != null ? position : ABSENT;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Null only if K allowed it in.
    K keyAt(int position) {
        Object key = keys[position];
        return key == NULL_KEY ? null : (K) key;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Null only if V allowed it in.
    V valueAt(int position) {
        return (V) values[position];
    }

    /** The value of any object, or null if it has none. */
    @Nullable
    V valueOf(@Nullable Object key) {
        int position = find(key);
        return position < 0 ? null : valueAt(position);
    }

    /** Returns the old value. */
    V setValueAt(int position, V value) {
        V old = valueAt(position);
        values[position] = value;
        return old;
    }

    private int unlink(int position) {
        int next = after(position);
        Chains.remove(heads, links, position, hashes[position]);
        keys[position] = null;
        if (hasValues) {
            values[position] = null;
        }
        int before = position > 0 ? holesAt(position - 1) : 0;
        int after = holesAt(position + 1);
        hashes[position - before] = before + 1 + after;
        hashes[position + after] = before + 1 + after;
        size--;
        modCount++;
        return next;
    }

    /** The length of the run of holes that starts or ends at a position. */
    private int holesAt(int position) {
        return position < end && keys[position] == null ? hashes[position] : 0;
    }

    /** Sees to it that the table, and the key's chain, can take one more. Returns the hash that the key has then. */
    private int prepareFor(K key, int hash) {
        boolean wasKeyed = isKeyed();
        if (end == keys.length) {
            if (size == maxCapacity) {
                throw new IllegalStateException(
                        "The table is full: it cannot hold more than " + maxCapacity + " entries");
            }
            rebuild(capacityFor(size + size / 4 + 1), false);
        }
        if (!isKeyed() && Chains.length(heads, links, hash >>> shift) >= CHAIN_LIMIT) {
            rebuild(keys.length, true);
        }
        return isKeyed() == wasKeyed ? hash : hash(key);
    }

    /** Far enough below where it grows that the rebuilds cost each operation a constant. */
    private boolean isMostlyEmpty() {
        return size <= keys.length / 8 && keys.length > minCapacity;
    }

    private void shrink() {
        rebuild(capacityFor(2 * size), false);
    }

    /** Makes everything before it changes anything, so that running out of memory leaves the table whole. */
    private void rebuild(int capacity, boolean isFlooded) {
        int[] newLinks = new int[capacity + 1];
        int[] newHashes = new int[capacity];
        @Nullable Object[] newKeys = new Object[capacity];
        @Nullable Object[] newValues = hasValues ? new Object[capacity] : NO_OBJECTS;
        long[] newSerials = packInto(newHashes, newKeys, newValues);
        int[] newHeads = Chains.build(newLinks, newHashes, size);
        if (isFlooded || (!isKeyed() && capacity < keys.length && Chains.longest(newHeads, newLinks) > CHAIN_LIMIT)) {
            hashAgainByKey(newHashes, newKeys);
            newHeads = Chains.build(newLinks, newHashes, size);
            turnKeyed();
        }
        heads = newHeads;
        shift = Chains.shift(newHeads);
        lowBits = Chains.lowBits(shift);
        links = newLinks;
        hashes = newHashes;
        keys = newKeys;
        values = newValues;
        movedSerials = newSerials;
        serialOffset += end - size;
        end = size;
        modCount++;
    }

    /** Copies the entries without their holes, and returns what {@link #movedSerials} must then be. */
    private long[] packInto(int[] newHashes, @Nullable Object[] newKeys, @Nullable Object[] newValues) {
        if (size == end) {
            System.arraycopy(hashes, 0, newHashes, 0, size);
            System.arraycopy(keys, 0, newKeys, 0, size);
            System.arraycopy(values, 0, newValues, 0, hasValues ? size : 0);
            return movedSerials;
        }
        long[] serials = new long[size];
        int to = 0;
        for (int from = first(); from >= 0; from = after(from), to++) {
            serials[to] = serialAt(from);
            newHashes[to] = hashes[from];
            newKeys[to] = keys[from];
            if (hasValues) {
                newValues[to] = values[from];
            }
        }
        return serials;
    }

    /** Keys that were placed by SipHash all along keep their hashes. */
    private void hashAgainByKey(int[] newHashes, @Nullable Object[] newKeys) {
        for (int position = 0; position < size; position++) {
            Object key = Objects.requireNonNull(newKeys[position]);
            if (isPlacedQuickly(key)) {
                newHashes[position] = keyedHash(key);
            }
        }
    }

    private int capacityFor(int wanted) {
        return capacityFor(wanted, minCapacity, maxCapacity);
    }

    /** The next of 8, 12, 16, 24, 32 and so on, within limits. The half steps save a sixth of the memory. */
    private static int capacityFor(int wanted, int min, int max) {
        int last = Math.max(min, Math.min(wanted, max)) - 1;
        int step = Integer.highestOneBit(last) / 2;
        return (last & -step) + step;
    }
}
