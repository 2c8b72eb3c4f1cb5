package dev.siphash;

import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.requireNonNull;

import dev.siphash.internal.Accumulator;
import dev.siphash.internal.Bytes;
import dev.siphash.internal.Output;
import dev.siphash.internal.PerThread;
import dev.siphash.internal.Text;
import dev.siphash.internal.UnsupportedValueException;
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
 * <p>A sink is reused. Do not keep it, or hand it to another thread.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class Sink {
    /** How deep values may nest, which also stops one that contains itself. */
    static final int MAX_DEPTH = 256;

    private static final int NULL = 0x00;
    private static final int BOOLEAN = 0x01;
    private static final int INT = 0x02;
    private static final int LONG = 0x03;
    private static final int DOUBLE = 0x04;
    private static final int STRING = 0x05;
    private static final int BYTES = 0x06;
    private static final int VALUE = 0x07;
    private static final int SEQUENCE = 0x08;
    private static final int END = 0x09;

    /** No UTF-8 holds this byte, so text needs no length, and no first pass to find one. */
    private static final int END_OF_STRING = 0xff;

    private static final PerThread<Sink> SCRATCH = new PerThread<>(Sink::new);

    private final Accumulator message = new Accumulator();
    private boolean inUse;
    private int depth;
    private int openSequences;
    private @Nullable Sink spare;

    private Sink() {}

    /** The hash of one whole value. */
    static <T extends @Nullable Object> long hash(HashKey key, T value, Funnel<? super T> funnel) {
        Sink sink = idleSink();
        sink.message.start(key.kernel, key.initialState);
        return sink.putWhole(value, funnel).hash();
    }

    /** Gives the tag of one whole value to {@code output}. */
    static <T extends @Nullable Object> long finish(
            HashKey key, T value, Funnel<? super T> funnel, Output output, byte[] tag) {
        Sink sink = idleSink();
        sink.message.start(key.kernel, key.initialState);
        return sink.putWhole(value, funnel).finish(output, tag, 0);
    }

    /** Appends one whole value. It works on a copy, so that a funnel that throws changes nothing. */
    static <T extends @Nullable Object> void append(Accumulator target, T value, Funnel<? super T> funnel) {
        Sink sink = idleSink();
        sink.message.copyFrom(target);
        target.copyFrom(sink.putWhole(value, funnel));
    }

    private static Sink idleSink() {
        Sink sink = SCRATCH.get();
        while (sink.inUse) { // A funnel is itself hashing something.
            if (sink.spare == null) {
                sink.spare = new Sink();
            }
            sink = sink.spare;
        }
        return sink;
    }

    private <T extends @Nullable Object> Accumulator putWhole(T value, Funnel<? super T> funnel) {
        inUse = true;
        depth = 0;
        openSequences = 0;
        try {
            funnel.funnel(value, this);
            if (depth != 0 || openSequences != 0) {
                throw new IllegalStateException("A funnel caught an exception from a value that was already half put");
            }
            return mark(END).message;
        } finally {
            inUse = false;
        }
    }

    /**
     * Puts {@code 01}, then {@code 01} for true or {@code 00} for false.
     *
     * @param value the value
     * @return this sink
     */
    public Sink putBoolean(boolean value) {
        message().putWord(BOOLEAN | ((value ? 1 : 0) << 8), 2);
        return this;
    }

    /**
     * Puts {@code 02}, then four bytes.
     *
     * @param value the value
     * @return this sink
     */
    public Sink putInt(int value) {
        return markedInt(INT, value);
    }

    /**
     * Puts {@code 03}, then eight bytes.
     *
     * @param value the value
     * @return this sink
     */
    public Sink putLong(long value) {
        return markedLong(LONG, value);
    }

    /**
     * Puts {@code 04}, then the eight bytes of {@link Double#doubleToLongBits}. As in {@link Double#equals}, all NaNs
     * are one value, and the two zeros are not.
     *
     * @param value the value
     * @return this sink
     */
    public Sink putDouble(double value) {
        return markedLong(DOUBLE, Double.doubleToLongBits(value));
    }

    /**
     * Puts {@code 05}, the text encoded as by {@link HashKey#hashUtf8}, then {@code ff}.
     *
     * @param text the text
     * @return this sink
     */
    public Sink putString(CharSequence text) {
        requireNonNull(text, "text");
        mark(STRING);
        Text.putUtf8(message(), text);
        return mark(END_OF_STRING);
    }

    /**
     * Puts {@code 06}, the length as four bytes, then the bytes.
     *
     * @param bytes the bytes
     * @return this sink
     */
    public Sink putBytes(byte[] bytes) {
        return markedBytes(bytes, 0, bytes.length);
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
        return markedBytes(bytes, offset, length);
    }

    /**
     * Puts a buffer's remaining bytes, as {@link #putBytes(byte[])} would a copy of them.
     *
     * @param bytes the bytes, which are not consumed
     * @return this sink
     */
    public Sink putBytes(ByteBuffer bytes) {
        return markedBytes(Bytes.of(bytes), Bytes.start(bytes), bytes.remaining());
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
        requireNonNull(funnel, "funnel");
        if (valueOrNull == null) {
            return mark(NULL);
        }
        open(VALUE);
        funnel.funnel(valueOrNull, this);
        return close();
    }

    /**
     * Puts {@code 08}, each value as {@link #put} does, then {@code 09}. The order counts, so sort a set first.
     *
     * @param <T> the values' type
     * @param values the values, of which any may be null
     * @param funnel describes a value, and is never given null
     * @return this sink
     * @throws IllegalArgumentException if values nest more than 256 deep
     */
    public <T> Sink putAll(Iterable<? extends @Nullable T> values, Funnel<? super T> funnel) {
        requireNonNull(values, "values");
        requireNonNull(funnel, "funnel");
        mark(SEQUENCE);
        openSequences++;
        for (T value : values) {
            put(value, funnel);
        }
        openSequences--;
        return mark(END);
    }

    /** Starts a nested value, which {@link #close} ends. */
    Sink open(int marker) {
        if (depth == MAX_DEPTH) {
            throw new UnsupportedValueException(
                    "Cannot hash a value that is nested more than " + MAX_DEPTH + " deep, or contains itself");
        }
        depth++;
        return mark(marker);
    }

    Sink close() {
        depth--;
        return mark(END);
    }

    Sink mark(int marker) {
        message().putWord(marker, 1);
        return this;
    }

    Sink markedInt(int marker, int value) {
        message().putWord(marker | ((long) value << 8), 1 + Integer.BYTES);
        return this;
    }

    Sink markedLong(int marker, long value) {
        mark(marker).message().putWord(value, Long.BYTES);
        return this;
    }

    private Sink markedBytes(Object memory, int offset, int length) {
        markedInt(BYTES, length).message().putBytes(memory, offset, length);
        return this;
    }

    private Accumulator message() {
        if (!inUse) {
            throw new IllegalStateException("A Sink cannot be used after its funnel has returned");
        }
        return message;
    }
}
