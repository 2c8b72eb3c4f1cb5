package dev.siphash.internal;

import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A scratch object for each thread, so that calls allocate nothing whatever the JIT compiler inlines.
 *
 * <p>The object is held weakly: a pooled thread pins neither this library's class loader nor what it last hashed. The
 * price is one new object after a garbage collection.
 */
public final class PerThread<T> {
    @SuppressWarnings("ThreadLocalUsage") // Every PerThread is itself a constant.
    private final ThreadLocal<@Nullable WeakReference<T>> slot = new ThreadLocal<>();

    private final Supplier<T> factory;

    public PerThread(Supplier<T> factory) {
        this.factory = factory;
    }

    public T get() {
        WeakReference<T> reference = slot.get();
        T scratch = reference == null ? null : reference.get();
        return scratch != null ? scratch : renew();
    }

    /** Replaces this thread's object, for a caller that finds it in use further up the stack. */
    public T renew() {
        T scratch = factory.get();
        slot.set(new WeakReference<>(scratch));
        return scratch;
    }
}
