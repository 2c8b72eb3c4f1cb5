package dev.siphash.internal;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Working space that is borrowed from a {@link ScratchPool} for one call, and given back by {@link #close}. */
public abstract class Scratch implements AutoCloseable {
    /** The pool that shares this between threads, or null if it is one thread's own. */
    @Nullable
    ScratchPool<?> sharer;

    /** The thread whose own this is, if any. */
    @Nullable
    WeakReference<Thread> owner;

    boolean borrowed;
    long lastBorrower;
    int loansInARow;

    protected Scratch() {}

    /** Forgets every message, state and object of the last call, before another thread may have this. */
    protected abstract void erase();

    final boolean belongsTo(Thread thread) {
        WeakReference<Thread> reference = owner;
        return reference != null && reference.refersTo(thread);
    }

    @Override
    public final void close() {
        borrowed = false;
        if (sharer != null) {
            sharer.takeBack(this);
        }
    }
}
