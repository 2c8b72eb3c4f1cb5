package dev.siphash.internal;

import static dev.siphash.internal.Kernel.STRIDE;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A message that arrives in pieces. Small pieces gather in a buffer, and whole strides of large ones go straight to
 * the kernel. Arguments have been checked by the caller.
 */
public final class Accumulator implements AutoCloseable {
    /** Large enough that long text pays little for being hashed in parts. */
    private static final int SCRATCH_CAPACITY = 8 * STRIDE;

    private static final PerThread<Accumulator> SCRATCH = new PerThread<>(() -> new Accumulator(SCRATCH_CAPACITY));

    /** Holds {@link #count} bytes, always fewer than {@link #capacity}, and has room for one word to overhang. */
    final byte[] pending;

    final int capacity;
    int count;

    private final long[] ownState = new long[Kernel.MAX_STATE_WORDS];
    private Kernel kernel;

    /** The key's own initial state until something is absorbed, which spares short messages a copy. */
    private long[] state = ownState;

    private boolean borrowed;
    private char @Nullable [] chars;

    /** An accumulator to keep, and to {@link #start} before it is used. */
    public Accumulator() {
        this(STRIDE);
    }

    @SuppressWarnings("NullAway.Init") // The kernel is set by start.
    private Accumulator(int capacity) {
        this.capacity = capacity;
        this.pending = new byte[capacity + Long.BYTES];
    }

    /** An empty message in this thread's scratch space, to {@link #close} before the caller returns. */
    public static Accumulator borrow(Kernel kernel, long[] initialState) {
        Accumulator scratch = SCRATCH.get();
        if (scratch.borrowed) { // A user's CharSequence or file system is itself hashing something.
            scratch = SCRATCH.renew();
        }
        scratch.borrowed = true;
        return scratch.start(kernel, initialState);
    }

    @Override
    public void close() {
        borrowed = false;
    }

    /** Begins an empty message. */
    public Accumulator start(Kernel newKernel, long[] initialState) {
        if (kernel != newKernel || state != initialState) { // Testing is cheaper than the collector's write barrier.
            kernel = newKernel;
            state = initialState;
        }
        count = 0;
        return this;
    }

    /** Forgets the message and the key. */
    public void erase() {
        Arrays.fill(pending, (byte) 0);
        Arrays.fill(ownState, 0);
        state = ownState;
        count = 0;
    }

    /** Makes this message equal to {@code other}, sharing nothing that either will change. */
    public void copyFrom(Accumulator other) {
        start(other.kernel, other.state);
        if (state == other.ownState) {
            takeOverState();
        }
        putBytes(other.pending, 0, other.count);
    }

    /** Appends the low {@code length} bytes of {@code word}, 0 to 8 of them. */
    public void putWord(long word, int length) {
        Bytes.putLong(pending, count, word);
        advanceTo(count + length);
    }

    /** Appends a range of {@linkplain Bytes memory}. */
    public void putBytes(Object in, int offset, int length) {
        int done = 0;
        if (length >= capacity - count) {
            done = -count & (STRIDE - 1);
            Bytes.copy(in, offset, pending, count, done);
            absorb(pending, 0, count + done);
            int direct = (length - done) & -STRIDE;
            absorb(in, offset + done, direct);
            done += direct;
            count = 0;
        }
        Bytes.copy(in, offset + done, pending, count, length - done);
        count += length - done;
    }

    /** The first word of the tag of the message so far. */
    public long hash() {
        return kernel.hash(state, pending, 0, count);
    }

    /** As {@link Kernel#finish}, for the message so far. */
    public long finish(Output output, Object tag, int tagOffset) {
        return kernel.finish(state, pending, 0, count, output, tag, tagOffset);
    }

    /** Room for {@link Text} to read into, made only if it is needed. */
    char[] chars() {
        if (chars == null) {
            chars = new char[Text.CHUNK];
        }
        return chars;
    }

    /** Accepts what was written into {@link #pending} up to {@code end}. */
    void advanceTo(int end) {
        count = end;
        if (end >= capacity) {
            drain();
        }
    }

    private void drain() {
        absorb(pending, 0, capacity);
        Bytes.putLong(pending, 0, Bytes.getLong(pending, capacity));
        count -= capacity;
    }

    private void absorb(Object in, int offset, int length) {
        if (length != 0) {
            takeOverState();
            kernel.absorb(state, in, offset, length);
        }
    }

    private void takeOverState() {
        if (state != ownState) {
            System.arraycopy(state, 0, ownState, 0, state.length);
            state = ownState;
        }
    }
}
