package dev.siphash;

import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.requireNonNull;

import dev.siphash.internal.Output;
import dev.siphash.internal.ScratchPool;
import dev.siphash.internal.buffer.Accumulator;
import dev.siphash.internal.funnel.Framer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the parts of a value from a {@link Funnel}, and frames them. Different sequences of calls never give the same
 * bytes, and no value's bytes are a prefix of another's, so {@code ("foo", "bar")} cannot collide with
 * {@code ("", "foobar")}.
 *
 * <p>The bytes are the same in every release. Each method gives its own, in hex, with numbers little-endian. A value
 * passed to {@link HashKey#hash(Object, Funnel)} or {@link Hasher#update(Object, Funnel)} is what its funnel puts,
 * then {@code 09}.
 *
 * <p>What was put cannot be taken back. If a funnel catches an exception from inside a nested value and carries on,
 * the whole call ends in {@link IllegalStateException}.
 *
 * <p>A sink is reused. Do not keep it, or hand it to another thread: it then throws
 * {@link IllegalStateException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class Sink {
    private static final ScratchPool<Framer> FRAMERS = new ScratchPool<>(() -> new Framer(Sink::new));

    private final Framer framer;

    private Sink(Framer framer) {
        this.framer = framer;
    }

    /** The hash of one whole value. */
    static <T extends @Nullable Object> long hash(HashKey key, T value, Funnel<? super T> funnel) {
        try (Framer framer = FRAMERS.borrow()) {
            framer.start(key.kernel, key.initialState);
            return framer.putWhole(value, funnel).hash();
        }
    }

    /** Gives the tag of one whole value to {@code output}. */
    static <T extends @Nullable Object> long finish(
            HashKey key, T value, Funnel<? super T> funnel, Output output, byte[] tag) {
        try (Framer framer = FRAMERS.borrow()) {
            framer.start(key.kernel, key.initialState);
            return framer.putWhole(value, funnel).finish(output, tag, 0);
        }
    }

    /** Appends one whole value. It works on a copy, so that a funnel that throws changes nothing. */
    static <T extends @Nullable Object> void append(Accumulator target, T value, Funnel<? super T> funnel) {
        try (Framer framer = FRAMERS.borrow()) {
            framer.copyFrom(target);
            target.copyFrom(framer.putWhole(value, funnel));
        }
    }

    /**
     * Puts {@code 01}, then {@code 01} for true or {@code 00} for false.
     *
     * @param value the value
     * @return this sink
     */
    public Sink putBoolean(boolean value) {
        framer().putBoolean(value);
        return this;
    }

    /**
     * Puts {@code 02}, then four bytes.
     *
     * @param value the value
     * @return this sink
     */
    public Sink putInt(int value) {
        framer().putInt(value);
        return this;
    }

    /**
     * Puts {@code 03}, then eight bytes.
     *
     * @param value the value
     * @return this sink
     */
    public Sink putLong(long value) {
        framer().putLong(value);
        return this;
    }

    /**
     * Puts {@code 04}, then the eight bytes of {@link Double#doubleToLongBits}. As in {@link Double#equals}, all NaNs
     * are one value, and the two zeros are not.
     *
     * @param value the value
     * @return this sink
     */
    public Sink putDouble(double value) {
        framer().putDouble(value);
        return this;
    }

    /**
     * Puts {@code 05}, the text encoded as by {@link HashKey#hashUtf8}, then {@code ff}.
     *
     * @param text the text
     * @return this sink
     */
    public Sink putString(CharSequence text) {
        framer().putString(requireNonNull(text, "text"));
        return this;
    }

    /**
     * Puts {@code 06}, the length as four bytes, then the bytes.
     *
     * @param bytes the bytes
     * @return this sink
     */
    public Sink putBytes(byte[] bytes) {
        framer().putBytes(bytes);
        return this;
    }

    /**
     * Puts part of an array, as {@link #putBytes(byte[])} would a copy of it.
     *
     * @param bytes holds the bytes
     * @param offset where they start
     * @param length how many there are
     * @return this sink
     */
    public Sink putBytes(byte[] bytes, int offset, int length) {
        checkFromIndexSize(offset, length, bytes.length);
        framer().putBytes(bytes, offset, length);
        return this;
    }

    /**
     * Puts a buffer's remaining bytes, as {@link #putBytes(byte[])} would a copy of them.
     *
     * @param bytes the bytes, which are not consumed
     * @return this sink
     */
    public Sink putBytes(ByteBuffer bytes) {
        framer().putBytes(bytes);
        return this;
    }

    /**
     * Puts {@code 00} for null. Otherwise puts {@code 07}, what the funnel puts, then {@code 09}.
     *
     * @param <T> the value's type
     * @param valueOrNull the value
     * @param funnel describes the value, and is never given null
     * @return this sink
     * @throws IllegalArgumentException if values nest more than 256 deep
     */
    public <T> Sink put(@Nullable T valueOrNull, Funnel<? super T> funnel) {
        framer().put(valueOrNull, requireNonNull(funnel, "funnel"));
        return this;
    }

    /**
     * Puts {@code 08}, each value as {@link #put} does, then {@code 09}. The order counts, so give a set to
     * {@link #putUnordered}.
     *
     * @param <T> the values' type
     * @param values the values, of which any may be null
     * @param funnel describes a value, and is never given null
     * @return this sink
     * @throws IllegalArgumentException if values nest more than 256 deep
     */
    public <T> Sink putAll(Iterable<? extends @Nullable T> values, Funnel<? super T> funnel) {
        framer().putAll(requireNonNull(values, "values"), requireNonNull(funnel, "funnel"));
        return this;
    }

    /**
     * Puts {@code 0a}, each value as {@link #put} does, then {@code 09}, with the values sorted by their bytes. So
     * their order does not count, and repeats do. Bytes compare as unsigned numbers, first byte first.
     *
     * <p>Unlike the other methods, this copies the values' bytes, and takes a time that depends on their order.
     *
     * @param <T> the values' type
     * @param values the values, of which any may be null
     * @param funnel describes a value, and is never given null
     * @return this sink
     * @throws IllegalArgumentException if values nest more than 256 deep
     */
    public <T> Sink putUnordered(Iterable<? extends @Nullable T> values, Funnel<? super T> funnel) {
        framer().putUnordered(requireNonNull(values, "values"), requireNonNull(funnel, "funnel"));
        return this;
    }

    private Framer framer() {
        return framer.checkWriter();
    }
}
