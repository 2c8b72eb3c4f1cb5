package dev.siphash.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.siphash.testing.Garbage;
import dev.siphash.testing.Parallel;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScratchPoolTest {
    private static final class Note extends Scratch {
        volatile Object text;

        @Override
        protected void erase() {
            text = null;
        }
    }

    /** Also keeps the collector from clearing a thread's own. */
    private final List<Note> made = new CopyOnWriteArrayList<>();

    private final ScratchPool<Note> pool = new ScratchPool<>(() -> {
        Note note = new Note();
        made.add(note);
        return note;
    });

    private Note useOnce() {
        try (Note note = pool.borrow()) {
            note.text = "secret";
            return note;
        }
    }

    @Test
    void shortLivedThreadsShareOneErasedSpare() throws Exception {
        for (int i = 0; i < 3 * ScratchPool.LOANS_BEFORE_OWNING; i++) {
            Parallel.runAll(List.of(() -> {
                assertNull(useOnce().text);
                return null;
            }));
        }
        assertEquals(1, made.size());
    }

    @Test
    void aThreadThatKeepsComingBackGetsItsOwnAndLeavesTheSpare() throws Exception {
        Note spare = useOnce();
        for (int i = 1; i < ScratchPool.LOANS_BEFORE_OWNING; i++) {
            assertSame(spare, useOnce());
        }
        Note own = useOnce();
        assertNotSame(spare, own);
        assertSame(own, useOnce());
        Parallel.runAll(List.of(() -> {
            assertSame(spare, useOnce());
            return null;
        }));
    }

    private Note useUntilOwned() {
        Note note = useOnce();
        while (note.sharer != null) {
            note = useOnce();
        }
        return note;
    }

    @Test
    void threadsThatMeetInTheListEachKeepTheirOwn() throws Exception {
        Note own = useUntilOwned();
        long id = Thread.currentThread().getId();
        for (long claimed : new long[] {id, id + ScratchPool.LISTED, id - 1000L * ScratchPool.LISTED}) {
            FutureTask<Note> other = new FutureTask<>(this::useUntilOwned);
            new Thread(other) {
                @Override
                public long getId() {
                    return claimed;
                }
            }.start();
            assertNotSame(own, other.get());
            assertSame(own, useOnce());
        }
    }

    @Test
    void theListKeepsNeitherAThreadNorItsOwnAlive() throws Exception {
        Thread thread = new Thread(this::useUntilOwned);
        thread.start();
        thread.join();
        WeakReference<Thread> ended = new WeakReference<>(thread);
        thread = null;
        Garbage.assertCollected(ended);
        Garbage.assertCollected(new WeakReference<>(made.remove(1)));
    }

    @Test
    void nestedLoansAreDistinctAndReused() {
        for (int pass = 0; pass < 4 * ScratchPool.LOANS_BEFORE_OWNING; pass++) {
            List<Note> nested = Stream.generate(pool::borrow).limit(3).toList();
            assertEquals(3, Set.copyOf(nested).size());
            nested.forEach(Note::close);
        }
        assertEquals(4, made.size());
    }

    @Test
    void noLoanIsEverSharedBetweenThreads() throws Exception {
        Parallel.runAll(Collections.nCopies(6, () -> {
            for (int pass = 0; pass < 5000; pass++) {
                List<Note> held = new ArrayList<>();
                for (int i = 0; i < 3; i++) {
                    held.add(pool.borrow());
                    held.get(i).text = held;
                }
                held.forEach(note -> assertSame(held, note.text));
                held.forEach(Note::close);
            }
            return null;
        }));
    }
}
