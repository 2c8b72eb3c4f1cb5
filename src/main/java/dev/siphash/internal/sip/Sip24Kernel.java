package dev.siphash.internal.sip;

import static java.lang.Long.rotateLeft;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Output;

/** SipHash-2-4: {@link GeneralSipKernel} with its rounds written out, which the headline benchmark shows to pay. */
final class Sip24Kernel extends SipKernel {
    Sip24Kernel(boolean wide) {
        super(2, 4, wide);
    }

    // spotless:off
    @Override
    public void absorb(long[] state, Object in, int offset, int length) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + (length & -8); i < end; i += 8) {
            long m = wordAt(in, i);
            v3 ^= m;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
            v0 ^= m;
        }
        state[0] = v0; state[1] = v1; state[2] = v2; state[3] = v3;
    }

    @Override
    public long finish(long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        long last = lastWord(in, offset, length);
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + (length & -8); i < end; i += 8) {
            long m = wordAt(in, i);
            v3 ^= m;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
            v0 ^= m;
        }

        v3 ^= last;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 ^= last;

        v2 ^= finalMark;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        long result = output.accept(v0 ^ v1 ^ v2 ^ v3, tag, tagOffset);
        if (output == Output.FIRST_WORD || !wide) {
            return result;
        }

        v1 ^= 0xdd;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        return result | output.accept(v0 ^ v1 ^ v2 ^ v3, tag, tagOffset + 8);
    }

    @Override
    public long hash(long[] state, Object in, int offset, int length) {
        long last = lastWord(in, offset, length);
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        for (int i = offset, end = offset + (length & -8); i < end; i += 8) {
            long m = wordAt(in, i);
            v3 ^= m;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
            v0 ^= m;
        }

        v3 ^= last;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 ^= last;

        v2 ^= finalMark;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        return v0 ^ v1 ^ v2 ^ v3;
    }

    @Override
    public long hashShort(long[] state, long low, long high, int length) {
        long v0 = state[0], v1 = state[1], v2 = state[2], v3 = state[3];
        long last = low;
        if (length >= 8) {
            v3 ^= low;
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
            v0 ^= low;
            last = high;
        }

        last |= (long) length << 56;
        v3 ^= last;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 ^= last;

        v2 ^= finalMark;
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
        return v0 ^ v1 ^ v2 ^ v3;
    }
    // spotless:on

    /** The mask changes nothing, but stops C2 from unrolling the loop eight times and running out of registers. */
    private static long wordAt(Object in, int index) {
        return Bytes.getLong(in, index & Integer.MAX_VALUE);
    }
}
