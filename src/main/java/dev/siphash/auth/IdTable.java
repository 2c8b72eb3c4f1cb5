package dev.siphash.auth;

import dev.siphash.auth.RefusedException.Reason;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A part of a {@link MemoryStore}: hashes of ids, each with the last time at which it is live, under linear probing. A
 * slot takes 16 bytes and more than half of them hold live ids after a sweep, so an id takes less than 32.
 */
final class IdTable {
    // Percentages of the slots in use. Under steady traffic a table fills, is swept in place, and keeps its size.
    private static final int MIN_LOAD = 53;
    private static final int NEW_LOAD = 60;
    private static final int MAX_SWEPT_LOAD = 68;
    private static final int MAX_LOAD = 80;

    private static final long FREE = 0;
    private static final long[] NO_SLOTS = {};

    /** Shared by the whole store. */
    private final AtomicInteger room;

    /** A hash at each even index, and its time after it. Unless there are no slots, one is always free. */
    private long[] slots = NO_SLOTS;

    private int size;

    // No time in the table is outside these. The first is read without the lock, to pass over a table quickly.
    private volatile long earliest = Long.MAX_VALUE;
    private long latest = Long.MIN_VALUE;

    /** The latest time of any id that has been dropped. It outranks the clock, which may step back. */
    private long forgotten = Long.MIN_VALUE;

    IdTable(AtomicInteger room) {
        this.room = room;
    }

    /** Maps 32 random bits evenly to 0 up to {@code bound}. */
    static int scale(int bits, int bound) {
        return (int) ((Integer.toUnsignedLong(bits) * bound) >>> Integer.SIZE);
    }

    /** Records a hash and returns null; or says that it is live, that it may have been forgotten, or has no room. */
    synchronized @Nullable Reason add(long anyHash, long now, long until) {
        long hash = anyHash == FREE ? 1 : anyHash;
        if (100L * (size + 1) > (long) MAX_LOAD * slotCount() && !sweep(now)) {
            resize(); // The sweep left no slots.
        }
        int index = find(slots, hash);
        boolean isNew = slots[index] == FREE;
        if (!isNew) {
            if (slots[index + 1] >= now) {
                return Reason.REPLAYED;
            }
            forgotten = Math.max(forgotten, slots[index + 1]);
        }
        if (until <= forgotten) {
            return Reason.EXPIRED;
        }
        if (isNew) {
            if (room.getAndUpdate(left -> Math.max(left - 1, 0)) == 0) {
                return Reason.UNAVAILABLE;
            }
            size++;
        }
        slots[index] = hash;
        slots[index + 1] = until;
        if (until < earliest) {
            earliest = until;
        }
        latest = Math.max(latest, until);
        return null;
    }

    /** Sweeps if about a quarter of the ids have expired, and returns whether that took a pass over the slots. */
    boolean sweepIfWorthwhile(long now) {
        if (earliest >= now) {
            return false;
        }
        synchronized (this) {
            return now - earliest > (latest - earliest) / 4 && sweep(now);
        }
    }

    void sweepIfAnyExpired(long now) {
        if (earliest < now) {
            synchronized (this) {
                sweep(now);
            }
        }
    }

    private boolean sweep(long now) {
        if (latest < now) {
            dropAll();
            return false;
        }
        if (earliest < now) {
            dropExpired(now);
        }
        long load = 100L * (size + 1) / slotCount();
        if (load < MIN_LOAD || load > MAX_SWEPT_LOAD) {
            resize();
        }
        return true;
    }

    private void dropAll() {
        forgotten = Math.max(forgotten, latest);
        room.addAndGet(size);
        slots = NO_SLOTS;
        size = 0;
        latest = Long.MIN_VALUE;
        earliest = Long.MAX_VALUE;
    }

    /** Starts at a free slot, so that it meets each run from its head, and closes a run's gaps as it goes. */
    private void dropExpired(long now) {
        long[] table = slots;
        int index = find(table, FREE);
        int dropped = 0;
        long earliestLeft = Long.MAX_VALUE;
        boolean runHasGap = false;
        for (int left = slotCount(); left > 0; left--) {
            index = next(table, index);
            long hash = table[index];
            long until = table[index + 1];
            if (hash == FREE) {
                runHasGap = false;
            } else if (until < now) {
                table[index] = FREE;
                forgotten = Math.max(forgotten, until);
                dropped++;
                runHasGap = true;
            } else {
                earliestLeft = Math.min(earliestLeft, until);
                if (runHasGap) {
                    table[index] = FREE;
                    put(table, hash, until);
                }
            }
        }
        size -= dropped;
        room.addAndGet(dropped);
        earliest = earliestLeft; // Last, so that whoever passes over this table sees the room that it gave back.
    }

    private void resize() {
        long[] resized = new long[2 * slotsFor(size)];
        for (int index = 0; index < slots.length; index += 2) {
            if (slots[index] != FREE) {
                put(resized, slots[index], slots[index + 1]);
            }
        }
        slots = resized;
    }

    private int slotCount() {
        return slots.length / 2;
    }

    /** Enough for one more id, and a free slot. */
    private static int slotsFor(int size) {
        return (int) (100L * size / NEW_LOAD) + 2;
    }

    private static void put(long[] table, long hash, long until) {
        int index = find(table, hash);
        table[index] = hash;
        table[index + 1] = until;
    }

    /** Where a hash is, or else the free slot where it belongs. The store has used its low half. */
    private static int find(long[] table, long hash) {
        int index = 2 * scale((int) (hash >>> Integer.SIZE), table.length / 2);
        while (table[index] != hash && table[index] != FREE) {
            index = next(table, index);
        }
        return index;
    }

    private static int next(long[] table, int index) {
        return index + 2 == table.length ? 0 : index + 2;
    }
}
