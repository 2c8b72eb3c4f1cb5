package dev.siphash.internal.buffer;

import static dev.siphash.internal.Kernel.STRIDE;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Kernel;
import dev.siphash.internal.Output;
import java.util.Arrays;

/**
 * A message that arrives in pieces. Small pieces gather in a buffer, and whole strides of large ones go straight to
 * the kernel. Arguments have been checked by the caller.
 */
public final class Accumulator {
    /** Holds {@link #count} bytes, always fewer than a stride, and has room for two words to overhang. */
    private final byte[] pending = new byte[STRIDE + 2 * Long.BYTES];

    private final long[] ownState = new long[Kernel.MAX_STATE_WORDS];
    private int count;
    private Kernel kernel;

    /** The key's own initial state until something is absorbed, which spares short messages a copy. */
    private long[] state = ownState;

    /** An accumulator to {@link #start} before it is used. */
    @SuppressWarnings("NullAway.Init") // The kernel is set by start.
    public Accumulator() {}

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
        count += length;
        if (count >= STRIDE) {
            drain();
        }
    }

    /** Appends the first {@code length} bytes of two words, 0 to 16 of them. */
    public void putWords(long low, long high, int length) {
        byte[] buffer = pending;
        int start = count;
        Bytes.putLong(buffer, start + Long.BYTES, high);
        Bytes.putLong(buffer, start, low);
        count = start + length;
        if (count >= STRIDE) {
            drain();
        }
    }

    /** Appends a string if it is ASCII and needs no buffer but this one, and tells whether it did. */
    boolean putIfAscii(String text) {
        int length = text.length();
        if (length >= Words.LIMIT) {
            if (length >= STRIDE - count || !Ascii.copy(text, 0, length, pending, count)) {
                return false;
            }
            count += length;
            return true;
        }
        long low = Ascii.lowWord(text);
        long high = Ascii.highWord(text);
        if ((low | high) < 0) {
            return false;
        }
        putWords(low, high, length);
        return true;
    }

    /** Appends a string between two bytes if it is ASCII and all fit in two words, and tells whether it did. */
    public boolean putIfShort(int first, String text, int last) {
        int length = text.length();
        if (length > Words.LIMIT - 2) {
            return false;
        }
        // A loop over the chars is faster at any one length, but slower when lengths vary.
        long low = Ascii.lowWord(text);
        long high = Ascii.highWord(text);
        if ((low | high) < 0) {
            return false;
        }
        long closing = (long) last << (8 * (length + 1)); // Mod 64, which is its place in whichever word is last.
        long firstWord = first | (low << 8) | (length < 7 ? closing : 0);
        putWords(firstWord, (low >>> 56) | (high << 8) | closing, length + 2);
        return true;
    }

    /** Appends a range of {@linkplain Bytes memory}. */
    public void putBytes(Object in, int offset, int length) {
        int done = 0;
        if (length >= STRIDE - count) {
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

    private void drain() {
        absorb(pending, 0, STRIDE);
        Bytes.putLong(pending, 0, Bytes.getLong(pending, STRIDE));
        Bytes.putLong(pending, Long.BYTES, Bytes.getLong(pending, STRIDE + Long.BYTES));
        count -= STRIDE;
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
