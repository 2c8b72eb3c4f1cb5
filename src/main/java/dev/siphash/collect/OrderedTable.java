package dev.siphash.collect;

import dev.siphash.Funnel;
import dev.siphash.SipHashKey;
import java.util.ConcurrentModificationException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The hash table under {@link SipHashMap} and {@link SipHashSet}.
 *
 * <p>Entries lie in insertion order in {@code entries}, and their hashes at the same <i>positions</i> in
 * {@code hashes}. {@code index} finds a position by linear probing, and is at most half full. A cell of it is zero, or
 * holds the position plus one under the index mask and the hash's other bits above it, so that a probe seldom touches
 * a wrong key.
 *
 * <p>Removal closes the gap in the index, and leaves a <i>hole</i> (a null key) in the entries. Both ends of a run of
 * holes keep the run's length in {@code hashes}, so iteration crosses it in one step. When the entries run out they are
 * packed into arrays that fit the live ones, which may be larger or smaller. Only that moves an entry.
 */
final class OrderedTable<K extends @Nullable Object, V extends @Nullable Object> {
    static final int ABSENT = -1;

    /** The index has two cells for each entry, and no array has 2^31. */
    static final int MAX_CAPACITY = 1 << 29;

    private static final int MIN_CAPACITY = 8;
    private static final Object NULL_KEY = new Object();
    private static final int[] NO_INDEX = {0};
    private static final int[] NO_HASHES = {};
    private static final Object[] NO_ENTRIES = {};

    final Funnel<Object> funnel;

    /** 1 if each key is followed by a value, and 0 if not. */
    private final int entryShift;

    private final int maxCapacity;
    private int expectedSize;

    /** Drawn at the first write, so that an empty table costs next to nothing. */
    private @Nullable SipHashKey secret;

    private int[] index = NO_INDEX;
    private int[] hashes = NO_HASHES;
    private @Nullable Object[] entries = NO_ENTRIES;
    private int end;
    private int size;
    private int modCount;

    OrderedTable(Funnel<Object> funnel, boolean hasValues, int expectedSize, int maxCapacity) {
        this.funnel = funnel;
        this.entryShift = hasValues ? 1 : 0;
        this.expectedSize = KeyHashing.checkExpectedSize(expectedSize);
        this.maxCapacity = maxCapacity;
    }

    int size() {
        return size;
    }

    int modCount() {
        return modCount;
    }

    void checkUnchangedSince(int expectedModCount) {
        if (modCount != expectedModCount) {
            throw new ConcurrentModificationException();
        }
    }

    /** Hashes a key that may be about to be added. */
    int hash(K key) {
        if (secret == null) {
            secret = TableSecrets.next();
        }
        return key == null ? 0 : KeyHashing.hash(secret, funnel, key);
    }

    /** The position of any object, or {@link #ABSENT}. Writes nothing. */
    int find(@Nullable Object key) {
        SipHashKey drawn = secret;
        if (drawn == null) {
            return ABSENT;
        }
        long hash = key == null ? 0 : KeyHashing.hashToFind(drawn, funnel, key);
        return hash == KeyHashing.UNSUPPORTED ? ABSENT : find(key, (int) hash);
    }

    int find(@Nullable Object key, int hash) {
        Object wanted = key == null ? NULL_KEY : key;
        int[] cells = index;
        int mask = cells.length - 1;
        for (int slot = hash; ; slot++) {
            int cell = cells[slot & mask];
            if (cell == 0) {
                return ABSENT;
            }
            if (((cell ^ hash) & ~mask) == 0) {
                int position = (cell & mask) - 1;
                Object candidate = entries[position << entryShift];
                if (candidate == wanted || wanted.equals(candidate)) {
                    return position;
                }
            }
        }
    }

    /** The position of a key if it has the given value, or {@link #ABSENT}. */
    int findEntry(@Nullable Object key, @Nullable Object value) {
        int position = find(key);
        return position != ABSENT && Objects.equals(valueAt(position), value) ? position : ABSENT;
    }

    /** Adds a key that is absent, and returns its position. */
    int append(K key, int hash) {
        if (end == hashes.length) {
            makeRoom();
        }
        int position = end++;
        hashes[position] = hash;
        entries[position << entryShift] = key == null ? NULL_KEY : key;
        link(position);
        size++;
        modCount++;
        return position;
    }

    /** Takes the result of a search, and tells whether it had found something. */
    boolean removeIfPresent(int position) {
        if (position == ABSENT) {
            return false;
        }
        removeAt(position);
        return true;
    }

    void removeAt(int position) {
        unlink(position);
        entries[position << entryShift] = null;
        entries[(position << entryShift) + entryShift] = null;
        int before = position > 0 ? holesAt(position - 1) : 0;
        int after = holesAt(position + 1);
        hashes[position - before] = before + 1 + after;
        hashes[position + after] = before + 1 + after;
        size--;
        modCount++;
    }

    void clear() {
        index = NO_INDEX;
        hashes = NO_HASHES;
        entries = NO_ENTRIES;
        end = 0;
        size = 0;
        modCount++;
    }

    /** The first position, or {@link #ABSENT}. */
    int first() {
        return after(-1);
    }

    /** The position that follows an entry's, or {@link #ABSENT}. */
    int after(int position) {
        int next = position + 1 + holesAt(position + 1);
        return next < end ? next : ABSENT;
    }

    int hashAt(int position) {
        return hashes[position];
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

    /** The length of the run of holes that starts or ends at a position. */
    private int holesAt(int position) {
        return position < end && entries[position << entryShift] == null ? hashes[position] : 0;
    }

    private void link(int position) {
        int mask = index.length - 1;
        int hash = hashes[position];
        int slot = hash & mask;
        while (index[slot] != 0) {
            slot = (slot + 1) & mask;
        }
        index[slot] = (hash & ~mask) | (position + 1);
    }

    /** Empties a position's cell, and moves back each later cell that probed past it (Knuth's algorithm 6.4 R). */
    private void unlink(int position) {
        int mask = index.length - 1;
        int gap = hashes[position] & mask;
        while ((index[gap] & mask) != position + 1) {
            gap = (gap + 1) & mask;
        }
        for (int slot = (gap + 1) & mask; index[slot] != 0; slot = (slot + 1) & mask) {
            int home = hashes[(index[slot] & mask) - 1];
            if (((slot - home) & mask) >= ((slot - gap) & mask)) {
                index[gap] = index[slot];
                gap = slot;
            }
        }
        index[gap] = 0;
    }

    /** Allocates everything before it changes anything, so that running out of memory leaves the table whole. */
    private void makeRoom() {
        if (size == maxCapacity) {
            throw new IllegalStateException("The table is full: it cannot hold more than " + maxCapacity + " entries");
        }
        int capacity = capacityFor(Math.max(expectedSize, size + size / 4 + 1));
        int indexLength = Integer.highestOneBit(capacity - 1) << 2;
        boolean indexStillHolds = size == end && indexLength == index.length;
        int[] newIndex = indexStillHolds ? index : new int[indexLength];
        int[] newHashes = new int[capacity];
        @Nullable Object[] newEntries = new Object[capacity << entryShift];

        packInto(newHashes, newEntries);
        index = newIndex;
        hashes = newHashes;
        entries = newEntries;
        end = size;
        expectedSize = 0;
        if (!indexStillHolds) {
            for (int position = 0; position < size; position++) {
                link(position);
            }
        }
    }

    private void packInto(int[] newHashes, @Nullable Object[] newEntries) {
        if (size == end) {
            System.arraycopy(hashes, 0, newHashes, 0, size);
            System.arraycopy(entries, 0, newEntries, 0, size << entryShift);
            return;
        }
        int to = 0;
        for (int from = first(); from != ABSENT; from = after(from), to++) {
            newHashes[to] = hashes[from];
            newEntries[to << entryShift] = entries[from << entryShift];
            newEntries[(to << entryShift) + entryShift] = entries[(from << entryShift) + entryShift];
        }
    }

    /** The next of 8, 12, 16, 24, 32 and so on: half steps waste less memory than doubling. */
    private int capacityFor(int wanted) {
        int atLeast = Math.max(MIN_CAPACITY, Math.min(wanted, maxCapacity));
        int step = Integer.highestOneBit(atLeast - 1) / 2;
        return (atLeast + step - 1) & -step;
    }
}
