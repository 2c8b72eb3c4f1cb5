package dev.siphash.internal.gate;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether one vector loop runs in place of its scalar twin.
 *
 * <p>Vector code is a hundred times slower until C2 has compiled it, so no caller is made to run it cold. The gate
 * starts shut and counts the bytes that go by. Once there are enough to repay a warm-up, a daemon thread holds a
 * {@link VectorTrial}, opens the gate if the loop wins, and ends. A loop that loses only on speed may have met a
 * compiler with a backlog, so it gets another trial after sixteen times as many bytes.
 */
public final class VectorGate<T> {
    /** The verdict when the vector loop is in use. */
    public static final String OPEN = "open";

    private static final long BYTES_BEFORE_TRIAL = 64L << 20;

    /** With one processor the trial takes its time from the caller, so it must wait for a longer job. */
    private static final int SINGLE_PROCESSOR_FACTOR = 32;

    private static final int RETRIAL_FACTOR = 16;

    private final String name;
    private final String className;
    private final Class<T> type;
    private final Function<T, @Nullable String> trial;
    private final AtomicLong bytesToGo = new AtomicLong();
    private volatile @Nullable T loop;
    private @Nullable String verdict;
    private long bytesBeforeTrial =
            BYTES_BEFORE_TRIAL * (Runtime.getRuntime().availableProcessors() > 1 ? 1 : SINGLE_PROCESSOR_FACTOR);

    public VectorGate(String name, String className, Class<T> type, T scalar, BiFunction<T, byte[], long[]> exercise) {
        this(name, className, type, new VectorTrial<>(scalar, exercise, System::nanoTime)::objection);
    }

    VectorGate(String name, String className, Class<T> type, Function<T, @Nullable String> trial) {
        this.name = name;
        this.className = className;
        this.type = type;
        this.trial = trial;
        bytesToGo.set(bytesBeforeTrial);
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

    /** Holds a trial unless there has been one, and returns {@link #OPEN}, or else the reason against it. */
    public synchronized String settle() {
        return verdict != null ? verdict : decide();
    }

    /** A caller of {@link #settle} may have got there first. */
    private synchronized void decideIfDue() {
        if (verdict == null || (verdict.equals(VectorTrial.NO_FASTER) && bytesToGo.get() <= 0)) {
            decide();
        }
    }

    private String decide() {
        String objection = VectorPlatform.OBSTACLE != null ? VectorPlatform.OBSTACLE : holdTrial();
        String found = objection == null ? OPEN : objection;
        if (!found.equals(verdict)) {
            String path = objection == null ? " uses vectors" : " stays scalar: " + objection;
            System.getLogger("dev.siphash").log(System.Logger.Level.DEBUG, name + path);
        }
        verdict = found;
        bytesBeforeTrial = found.equals(VectorTrial.NO_FASTER) ? RETRIAL_FACTOR * bytesBeforeTrial : 0;
        bytesToGo.set(bytesBeforeTrial);
        return found;
    }

    private void count(long bytes) {
        long before = bytesToGo.getAndAdd(-bytes);
        if (before > 0 && before <= bytes) {
            try {
                Thread thread = new Thread(null, this::decideIfDue, "siphash-vector-trial", 0, false);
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
            String objection = trial.apply(vector);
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
