package dev.siphash.internal;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether one vector loop runs in place of its scalar twin.
 *
 * <p>Vector code is a hundred times slower until C2 has compiled it, so no caller is made to run it cold. The gate
 * starts shut and counts the bytes that go by. Once there are enough to repay a warm-up, a daemon thread holds a
 * {@link VectorTrial}, opens the gate if the loop wins, and ends.
 */
public final class VectorGate<T> {
    /** The verdict when the vector loop is in use. */
    public static final String OPEN = "open";

    private static final long BYTES_BEFORE_TRIAL = 64L << 20;

    /** With one processor the trial takes its time from the caller, so it must wait for a longer job. */
    private static final int SINGLE_PROCESSOR_FACTOR = 32;

    private final String name;
    private final String className;
    private final Class<T> type;
    private final VectorTrial<T> trial;
    private final AtomicLong bytesToGo = new AtomicLong();
    private volatile @Nullable T loop;
    private @Nullable String verdict;

    public VectorGate(String name, String className, Class<T> type, T scalar, BiFunction<T, byte[], long[]> exercise) {
        this.name = name;
        this.className = className;
        this.type = type;
        this.trial = new VectorTrial<>(scalar, exercise, System::nanoTime);
        bytesToGo.set(
                BYTES_BEFORE_TRIAL * (Runtime.getRuntime().availableProcessors() > 1 ? 1 : SINGLE_PROCESSOR_FACTOR));
    }

    /** The vector loop to run on so many bytes, or null for the scalar one. */
    public @Nullable T loopFor(long bytes) {
        if (VectorPlatform.OBSTACLE != null) {
            return null;
        }
        T open = loop;
        if (open == null && bytesToGo.get() > 0) {
            count(bytes);
        }
        return open;
    }

    public String name() {
        return name;
    }

    /** Holds the trial unless that is done, and returns {@link #OPEN}, or else the reason against it. */
    public synchronized String settle() {
        if (verdict == null) {
            String objection = VectorPlatform.OBSTACLE != null ? VectorPlatform.OBSTACLE : holdTrial();
            verdict = objection == null ? OPEN : objection;
            bytesToGo.set(0);
        }
        return verdict;
    }

    private void count(long bytes) {
        long before = bytesToGo.getAndAdd(-bytes);
        if (before > 0 && before <= bytes) {
            try {
                Thread thread = new Thread(null, this::settle, "siphash-vector-trial", 0, false);
                thread.setDaemon(true);
                thread.start();
            } catch (OutOfMemoryError | SecurityException noThreads) {
                return; // The scalar loop gives the same tags.
            }
        }
    }

    private @Nullable String holdTrial() {
        try {
            T vector = VectorPlatform.load(className, type);
            String objection = trial.objection(vector);
            if (objection == null) {
                loop = vector;
            }
            return objection;
        } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
            return e.getCause() instanceof UnsupportedOperationException refusal
                    ? refusal.getMessage()
                    : "this JVM's Vector API cannot run the loop (" + e + ")";
        }
    }
}
