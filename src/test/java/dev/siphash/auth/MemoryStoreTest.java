package dev.siphash.auth;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.RefusedException.Reason;
import dev.siphash.testing.Allocation;
import dev.siphash.testing.Parallel;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryStoreTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 100, 5000})
    void itActsLikeAMapThatExpiresAtOnce(int capacity) {
        ReplayStore store = ReplayStore.inMemory(capacity);
        Map<Integer, Long> live = new HashMap<>();
        PriorityQueue<Map.Entry<Integer, Long>> byTime = new PriorityQueue<>(Map.Entry.comparingByValue());
        Random random = new Random(capacity);
        long now = 0;
        for (int step = 0; step < 60_000; step++) {
            now += random.nextInt(20_000) == 0 ? 1000 : random.nextInt(capacity) < 30 ? 1 : 0;
            while (!byTime.isEmpty() && byTime.peek().getValue() < now) {
                live.remove(byTime.remove().getKey());
            }
            int id = random.nextInt(4 * capacity);
            long time = now;
            long until = now + random.nextInt(step / 15_000 % 2 == 0 ? 200 : 20);
            if (live.containsKey(id)) {
                assertFalse(firstUse(store, id, now, until));
            } else if (live.size() == capacity) {
                assertThrows(IllegalStateException.class, () -> firstUse(store, id, time, until));
            } else {
                assertTrue(firstUse(store, id, now, until));
                live.put(id, until);
                byTime.add(Map.entry(id, until));
            }
        }
    }

    @Test
    void anIdThatWasSweptOrReplacedIsNotRevivedByAnEarlierClock() {
        for (long othersLife : new long[] {10, 1000}) { // The whole table is dropped, or only a part.
            ReplayStore store = ReplayStore.inMemory(10);
            assertTrue(firstUse(store, 1, 0, 10) && firstUse(store, 2, 0, othersLife) && firstUse(store, 3, 50, 60));
            assertFalse(firstUse(store, 1, 5, 10));
            assertTrue(firstUse(store, 4, 5, 11));
        }
        IdTable table = new IdTable(new AtomicInteger(1));
        assertNull(table.add(0, 0, 10));
        assertEquals(Reason.REPLAYED, table.add(0, 10, 10));
        assertNull(table.add(0, 11, 20));
        assertEquals(Reason.EXPIRED, table.add(7, 5, 10));
    }

    @Test
    void racingThreadsFillItExactlyEachTimeItsIdsExpire() throws Exception {
        ReplayStore store = ReplayStore.inMemory(10_000);
        AtomicInteger ids = new AtomicInteger();
        for (int round = 0; round < 10; round++) {
            long now = 2 * round;
            AtomicInteger accepted = new AtomicInteger();
            Callable<Void> fill = () -> {
                assertThrows(IllegalStateException.class, () -> {
                    while (firstUse(store, ids.incrementAndGet(), now, now + 1) && accepted.get() < 20_000) {
                        accepted.incrementAndGet();
                    }
                });
                return null;
            };
            Parallel.runAll(Collections.nCopies(4, fill));
            assertEquals(10_000, accepted.get());
        }
    }

    @Test
    void aLiveIdTakesAtMost32BytesAsTrafficRisesAndFalls() throws ReflectiveOperationException {
        ReplayStore store = ReplayStore.inMemory(100_000);
        int life = 5000;
        int id = 0;
        long now = 0;
        for (int perMillisecond : new int[] {4, 16, 9}) {
            for (int elapsed = 0; elapsed < 2 * life; elapsed++, now++) {
                for (int i = 0; i < perMillisecond; i++) {
                    assertTrue(firstUse(store, id++, now, now + life));
                }
            }
            assertTrue(bytesOf(store) <= 32L * perMillisecond * life, bytesOf(store) + " bytes");
        }
        assertTrue(firstUse(store, id, now + 2 * life, now + 3 * life));
        assertTrue(bytesOf(store) < 5000, bytesOf(store) + " bytes");
    }

    @Test
    void noCallAllocatesMuchAsItGrowsEvenForIdsThatDifferLittle() {
        ReplayStore.inMemory(1); // Loads the classes.
        assertTrue(Allocation.of(() -> ReplayStore.inMemory(1_000_000)) < 40_000);
        ReplayStore store = ReplayStore.inMemory(100_000);
        firstUse(store, -1, 0, 1);
        for (int i = 1; i < 100_000; i++) {
            int id = i << 12;
            assertTrue(Allocation.of(() -> firstUse(store, id, 0, 1)) < 100_000);
        }
    }

    @Test
    void anIdCanBeKeptForEver() {
        ReplayStore store = ReplayStore.inMemory();
        byte[] id = new byte[16];
        assertTrue(store.firstUse(id, Instant.MIN, Instant.MAX));
        assertFalse(store.firstUse(id, Instant.EPOCH, Instant.MAX));
        assertFalse(store.firstUse(id, Instant.MAX, Instant.MAX));
    }

    @Test
    void theCapacityMustBePositiveAndMayBeHuge() {
        assertThrows(IllegalArgumentException.class, () -> ReplayStore.inMemory(0));
        assertTrue(firstUse(ReplayStore.inMemory(Integer.MAX_VALUE), 1, 0, 1));
    }

    private static boolean firstUse(ReplayStore store, int id, long now, long until) {
        byte[] bytes = ByteBuffer.allocate(16).putInt(id).array();
        return store.firstUse(bytes, Instant.ofEpochMilli(now), Instant.ofEpochMilli(until));
    }

    /** The slots, and an allowance for each table's object and array header. */
    private static long bytesOf(ReplayStore store) throws ReflectiveOperationException {
        long bytes = 0;
        for (IdTable table : (IdTable[]) read(store, "tables")) {
            bytes += 80 + 8L * ((long[]) read(table, "slots")).length;
        }
        return bytes;
    }

    private static Object read(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
