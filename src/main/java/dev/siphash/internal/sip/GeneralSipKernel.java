package dev.siphash.internal.sip;

import static java.lang.Long.rotateLeft;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Output;

/** SipHash with any round counts. */
final class GeneralSipKernel extends SipKernel {
    GeneralSipKernel(int c, int d, boolean wide) {
        super(c, d, wide);
    }

    // spotless:off
    @Override
    public void absorb(long[] state, Object in, int offset, int length) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + (length & -8); i < end; i += 8) {
            long m = Bytes.getLong(in, i);
            v3 ^= m;
            for (int round = 0; round < c; round++) {
                v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
                v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            }
            v0 ^= m;
        }
        state[0] = v0; state[1] = v1; state[2] = v2; state[3] = v3;
    }

    @Override
    public long finish(long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + (length & -8); i < end; i += 8) {
            long m = Bytes.getLong(in, i);
            v3 ^= m;
            for (int round = 0; round < c; round++) {
                v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
                v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            }
            v0 ^= m;
        }
        return tail(v0, v1, v2, v3, lastWord(in, offset, length), output, tag, tagOffset);
    }

    @Override
    public long hashShort(long[] state, long low, long high, int length) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        long rest = low;
        if (length >= 8) {
            v3 ^= low;
            for (int round = 0; round < c; round++) {
                v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
                v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
            }
            v0 ^= low;
            rest = high;
        }
        return tail(v0, v1, v2, v3, withLength(rest, length), Output.FIRST_WORD, Output.NO_TAG, 0);
    }

    /** Absorbs the last word, and gives the tag to {@code output}. */
    private long tail(long v0, long v1, long v2, long v3, long last, Output output, Object tag, int tagOffset) {
        v3 ^= last;
        for (int round = 0; round < c; round++) {
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        }
        v0 ^= last;

        v2 ^= finalMark;
        for (int round = 0; round < d; round++) {
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        }
        long result = output.accept(v0 ^ v1 ^ v2 ^ v3, tag, tagOffset);
        if (output == Output.FIRST_WORD || !wide) {
            return result;
        }

        v1 ^= 0xdd;
        for (int round = 0; round < d; round++) {
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        }
        return result | output.accept(v0 ^ v1 ^ v2 ^ v3, tag, tagOffset + 8);
    }
    // spotless:on
}
