package dev.siphash.auth;

import static java.util.Objects.requireNonNull;

import dev.siphash.SipHashKey;
import dev.siphash.auth.RefusedException.Reason;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The store in memory. An id is kept as its 64-bit SipHash under a secret of the store's own, so not even a client that
 * holds the ring can choose where it lands. Two ids that hash alike cost a refusal, never a replay: with a million
 * live, one request in 2<sup>44</sup>.
 *
 * <p>The hashes are spread over {@link IdTable}s of about 2,000 at most, each with its own lock. Growing and expiring
 * are done one table at a time, which bounds every pause. Times are milliseconds since 1970.
 */
final class MemoryStore implements ReplayStore {
    private static final int IDS_PER_TABLE = 2048;
    private static final int MAX_TABLES = 1 << 13;

    private final SipHashKey key = SipHashKey.random().withRounds(1, 3);
    private final IdTable[] tables;

    /** How many more ids fit. Those that have expired count until they are swept. */
    private final AtomicInteger room;

    // These only spread the sweeping, so a lost update does no harm.
    private volatile long sweptAt;
    private volatile int cursor;

    MemoryStore(int capacity) {
        if (capacity < 1) {
            throw new IllegalArgumentException("The capacity must be positive, but is " + capacity);
        }
        room = new AtomicInteger(capacity);
        tables = new IdTable[Math.min(Math.floorDiv(capacity - 1, IDS_PER_TABLE) + 1, MAX_TABLES)];
        for (int i = 0; i < tables.length; i++) {
            tables[i] = new IdTable(room);
        }
    }

    @Override
    public boolean firstUse(byte[] id, Instant now, Instant until) {
        requireNonNull(id, "id");
        Reason refusal = add(id, 0, id.length, now.toEpochMilli(), until.toEpochMilli());
        if (refusal == Reason.UNAVAILABLE) {
            throw new IllegalStateException("The replay store is full");
        }
        return refusal == null;
    }

    /** As {@link IdTable#add}, but unavailable only when the store is full of ids that are all live. */
    @Nullable
    Reason add(byte[] id, int offset, int length, long now, long until) {
        if (now != sweptAt) {
            sweepOnSchedule(now);
        }
        long hash = key.hash(id, offset, length);
        IdTable table = tables[IdTable.scale((int) hash, tables.length)];
        Reason refusal;
        do {
            refusal = table.add(hash, now, until);
        } while (refusal == Reason.UNAVAILABLE && makeRoom(now));
        return refusal;
    }

    /** Visits a table for each millisecond gone by, but passes over the slots of one at most. */
    private void sweepOnSchedule(long now) {
        long visits = Math.min(now - sweptAt, tables.length);
        sweptAt = now;
        for (long i = 0; i < visits; i++) {
            if (nextTable().sweep(now)) {
                return;
            }
        }
    }

    private boolean makeRoom(long now) {
        int index = cursor; // Not nextTable: other threads move the cursor, and every table must be seen.
        for (int i = 0; i < tables.length && room.get() == 0; i++) {
            index = (index + 1) % tables.length;
            tables[index].sweep(now);
        }
        cursor = index;
        return room.get() > 0;
    }

    private IdTable nextTable() {
        int index = (cursor + 1) % tables.length;
        cursor = index;
        return tables[index];
    }
}
