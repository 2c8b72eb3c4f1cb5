package dev.siphash.internal.sip;

import static java.lang.Long.rotateLeft;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Output;

/**
 * SipHash-2-4 and SipHash-1-3: {@link GeneralSipKernel} with its loops over rounds written out, which pays for the
 * repetition in speed. One class serves both, so that a program that uses both still has one target for each call.
 *
 * <p>What is left between this and C is a bounds check, a safepoint poll and register copies that C2 adds to each word.
 */
public final class UnrolledSipKernel extends SipKernel {
    /** From this many bytes, a loop that C2 can count is the faster. */
    private static final int LONG = 128;

    /** Whether each step has the one more round that makes 2-4 of 1-3. */
    private final boolean is24;

    UnrolledSipKernel(boolean is24, boolean wide) {
        super(is24 ? 2 : 1, is24 ? 4 : 3, wide);
        this.is24 = is24;
    }

    // spotless:off
    @Override
    public void absorb(long[] state, Object in, int offset, int length) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + (length & -8); i < end; i += 8) {
            long m = wordAt(in, i);
            v3 ^= m;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            if (is24) {
                v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
                v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            }
            v0 ^= m;
        }
        state[0] = v0; state[1] = v1; state[2] = v2; state[3] = v3;
    }

    @Override
    public long hash(long[] state, Object in, int offset, int length) {
        if (length >= LONG) {
            return hashLongMessage(state, in, offset, length);
        }
        long last = lastWord(in, offset, length); // First, or a buffer takes up to a fifth longer.
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + length - 7; i < end; ) {
            long m = Bytes.getLong(in, i);
            i = (i + 8) & Integer.MAX_VALUE; // Hides the count from C2, which would make three loops of this one.
            v3 ^= m;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            if (is24) {
                v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
                v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            }
            v0 ^= m;
        }
        return tail(v0, v1, v2, v3, last, d == 4); // Not is24, which C2 would keep in a register through the loop.
    }

    /** On JDK 17, a long buffer can take a third longer in the loop for arrays. */
    private long hashLongMessage(long[] state, Object in, int offset, int length) {
        return in instanceof byte[]
                ? hashLongArray(state, in, offset, length)
                : finishAny(state, in, offset, length, Output.FIRST_WORD, Output.NO_TAG, 0);
    }

    /**
     * {@link #hash}, with a loop that C2 can count. That is dearer to enter and to leave, and faster in between. The
     * {@link #tail} is written out so that C2 will not inline this: in some callers the loop was a third slower.
     */
    private long hashLongArray(long[] state, Object in, int offset, int length) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + (length & -8); i < end; i += 8) {
            long m = Bytes.getLong(in, i); // Not wordAt: this loop has the registers to be unrolled.
            v3 ^= m;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            if (is24) {
                v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
                v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            }
            v0 ^= m;
        }

        long last = lastWord(in, offset, length); // Only now, or C2 keeps i in a vector register, which is slow on AMD.
        v3 ^= last;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        if (is24) {
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        }
        v0 ^= last;
        return tagWord(v0, v1, v2 ^ finalMark, v3, is24);
    }

    /** The short loop again, also too long to inline: the code that fills a buffer would leave it too few registers. */
    @Override
    public long hashBuffer(long[] state, byte[] buffer, int length) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = 0, end = length - 7; i < end; ) {
            long m = Bytes.getLong(buffer, i);
            i = (i + 8) & Integer.MAX_VALUE; // Hides the count from C2, as in hash.
            v3 ^= m;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            if (is24) {
                v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
                v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            }
            v0 ^= m;
        }

        long last = withLength(Bytes.getLong(buffer, length & -8) & ~(-1L << (8 * length)), length);
        v3 ^= last;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        if (is24) {
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        }
        v0 ^= last;
        return tagWord(v0, v1, v2 ^ finalMark, v3, is24);
    }

    @Override
    public long hashShort(long[] state, long low, long high, int length) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        long rest = low;
        if (length >= 8) {
            v3 ^= low;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            if (is24) {
                v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
                v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            }
            v0 ^= low;
            rest = high;
        }
        return tail(v0, v1, v2, v3, withLength(rest, length), is24);
    }

    @Override
    public long finish(long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        if (output == Output.FIRST_WORD || !wide) {
            return output.accept(hash(state, in, offset, length), tag, tagOffset);
        }
        return is24 && length < LONG
                ? finishShort128(state, in, offset, length, output, tag, tagOffset)
                : finishAny(state, in, offset, length, output, tag, tagOffset);
    }

    /** SipHash128-2-4, which every MAC uses, in three methods that are each short enough for C2 to inline. */
    private static long finishShort128(
            long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + length - 7; i < end; ) {
            long m = Bytes.getLong(in, i);
            i = (i + 8) & Integer.MAX_VALUE; // Hides the count from C2, as in hash.
            v3 ^= m;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            v0 ^= m;
        }
        long last = lastWord(in, offset, length);
        return tail128(v0, v1, v2, v3, last, output, tag, tagOffset);
    }

    /** Absorbs the last word, and does the first of the final rounds. */
    private static long tail128(
            long v0, long v1, long v2, long v3, long last, Output output, Object tag, int tagOffset) {
        v3 ^= last;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        v0 ^= last;
        v2 ^= 0xee;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        return tagWords(v0, v1, v2, v3, output, tag, tagOffset);
    }

    private static long tagWords(long v0, long v1, long v2, long v3, Output output, Object tag, int tagOffset) {
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        long first = output.accept(v0 ^ v1 ^ v2 ^ v3, tag, tagOffset);
        return first | output.accept(tagWord(v0, v1 ^ 0xdd, v2, v3, true), tag, tagOffset + 8);
    }

    /** A 128-bit tag, or the first word of either width. */
    private long finishAny(
            long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        long last = lastWord(in, offset, length);
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + (length & -8); i < end; i += 8) {
            long m = wordAt(in, i);
            v3 ^= m;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            if (is24) {
                v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
                v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            }
            v0 ^= m;
        }

        v3 ^= last;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        if (is24) {
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        }
        v0 ^= last;

        v2 ^= finalMark;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        if (is24) {
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        }
        long first = output.accept(v0 ^ v1 ^ v2 ^ v3, tag, tagOffset);
        if (output == Output.FIRST_WORD) {
            return first;
        }
        return first | output.accept(tagWord(v0, v1 ^ 0xdd, v2, v3, is24), tag, tagOffset + 8);
    }

    /** Absorbs the last word, and returns the first word of the tag. */
    private long tail(long v0, long v1, long v2, long v3, long last, boolean is24) {
        v3 ^= last;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        if (is24) {
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        }
        v0 ^= last;
        return tagWord(v0, v1, v2 ^ finalMark, v3, is24);
    }

    /** The final rounds, on a state that has been marked for them and is not needed afterwards. */
    public static long tagWord(long v0, long v1, long v2, long v3, boolean is24) {
        if (is24) {
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        }
        return lastThreeRounds(v0, v1, v2, v3);
    }

    /** A method of its own, since C2 inlines none of more than 325 bytes. */
    private static long lastThreeRounds(long v0, long v1, long v2, long v3) {
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        return v0 ^ v1 ^ v2 ^ v3;
    }
    // spotless:on

    /** The mask changes nothing, but stops C2 from unrolling the loop eight times and running out of registers. */
    private static long wordAt(Object in, int index) {
        return Bytes.getLong(in, index & Integer.MAX_VALUE);
    }
}
