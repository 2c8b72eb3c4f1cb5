package dev.siphash.internal;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lends scratch space, so that calls allocate nothing whatever the JIT compiler inlines. A loan is never shared, so
 * user code that runs during one may itself hash something.
 *
 * <p>A thread starts by borrowing from a few spares that all threads share, which suits one that lives for a single
 * request. A thread that keeps coming back gets scratch of its own, which needs no atomic instruction. That is held
 * weakly, so that a pooled thread pins neither this library's class loader nor what it last hashed.
 *
 * <p>A thread's own is listed by its id too. That way to it is three loads shorter than a {@code ThreadLocal}'s, and a
 * short hash has to wait for every one.
 */
public final class ScratchPool<T extends Scratch> {
    static final int LOANS_BEFORE_OWNING = 32;

    /** Each attempt on a full heap costs a full collection. */
    private static final int LOANS_AFTER_A_FULL_HEAP = 1 << 20;

    /** A power of two. Of two threads that meet in the list, the later to get its own has the place. */
    static final int LISTED = 256;

    /** Read without a lock, since a stale entry only fails the test of its owner. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    private final @Nullable WeakReference<T>[] listed = new WeakReference[LISTED];

    @SuppressWarnings("ThreadLocalUsage") // Every pool is itself a constant.
    private final ThreadLocal<@Nullable WeakReference<T>> owned = new ThreadLocal<>();

    private final AtomicReferenceArray<@Nullable Scratch> spares = new AtomicReferenceArray<>(
            4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));

    private final Supplier<T> factory;

    public ScratchPool(Supplier<T> factory) {
        this.factory = factory;
    }

    /** Scratch for the caller alone, to be closed before the caller returns. */
    public T borrow() {
        Thread thread = Thread.currentThread();
        T own = referent(listed[placeOf(thread)]);
        if (own == null || !own.belongsTo(thread)) {
            own = referent(owned.get());
        }
        if (own == null || own.borrowed) {
            return borrowSpare(thread, own == null);
        }
        own.borrowed = true;
        return own;
    }

    void takeBack(Scratch spare) {
        spare.erase();
        for (int i = 0; i < spares.length(); i++) {
            int slot = slot(spare.lastBorrower, i);
            if (spares.get(slot) == null && spares.compareAndSet(slot, null, spare)) {
                return;
            }
        }
    }

    private T borrowSpare(Thread borrower, boolean ownsNone) {
        long thread = idOf(borrower);
        T spare = takeSpare(thread);
        spare.loansInARow = spare.lastBorrower == thread ? spare.loansInARow + 1 : 1;
        spare.lastBorrower = thread;
        if (ownsNone && spare.loansInARow >= LOANS_BEFORE_OWNING) {
            try {
                makeOwn(borrower);
                spare.loansInARow = 0;
            } catch (OutOfMemoryError e) { // The spare will do, and the caller may be removing keys to free memory.
                spare.loansInARow = -LOANS_AFTER_A_FULL_HEAP;
            }
        }
        return spare;
    }

    private void makeOwn(Thread thread) {
        T own = factory.get();
        own.owner = new WeakReference<>(thread);
        WeakReference<T> reference = new WeakReference<>(own);
        owned.set(reference);
        listed[placeOf(thread)] = reference;
    }

    @SuppressWarnings("unchecked") // Only this pool's factory fills the slots.
    private T takeSpare(long thread) {
        for (int i = 0; i < spares.length(); i++) {
            int slot = slot(thread, i);
            Scratch spare = spares.get(slot);
            if (spare != null && spares.compareAndSet(slot, spare, null)) {
                return (T) spare;
            }
        }
        T made = factory.get();
        made.sharer = this;
        return made;
    }

    /** Each thread starts its search in another place, so that they seldom meet. */
    private int slot(long thread, int attempt) {
        return ((int) thread + attempt) & (spares.length() - 1);
    }

    private static <T> @Nullable T referent(@Nullable WeakReference<T> reference) {
        return reference == null ? null : reference.get();
    }

    private static int placeOf(Thread thread) {
        return (int) idOf(thread) & (LISTED - 1);
    }

    /** Only ever a hint here, since a subclass can override it. */
    @SuppressWarnings("deprecation") // Its successor came with Java 19.
    private static long idOf(Thread thread) {
        return thread.getId();
    }
}
