package dev.siphash.internal.halfsip;

import static java.lang.Integer.rotateLeft;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Kernel;
import dev.siphash.internal.Output;

/** HalfSipHash-c-d. The state is {@code v0, v1, v2, v3}, each in the low half of a word. */
public final class HalfSipKernel extends Kernel {
    private final int c;
    private final int d;
    private final boolean wide;

    public HalfSipKernel(int c, int d, boolean wide) {
        super(wide ? 8 : 4);
        this.c = c;
        this.d = d;
        this.wide = wide;
    }

    public HalfSipKernel withRounds(int newC, int newD) {
        return new HalfSipKernel(newC, newD, wide);
    }

    public HalfSipKernel withWide(boolean newWide) {
        return new HalfSipKernel(c, d, newWide);
    }

    @Override
    public String algorithm() {
        return (wide ? "HalfSipHash64-" : "HalfSipHash-") + c + "-" + d;
    }

    /** The constants spell "lyge" and "tedb": the high halves of SipHash's. */
    public long[] initialState(long[] key) {
        int k0 = (int) key[0];
        int k1 = (int) (key[0] >>> 32);
        return new long[] {k0, k1 ^ (wide ? 0xee : 0), k0 ^ 0x6c796765, k1 ^ 0x74656462};
    }

    // The round is repeated for the reason that SipKernel gives. A word's first two rounds stand outside the loop over
    // rounds, so that 1-3 and 2-4 never enter it: on long messages that loop about doubles their time.
    // spotless:off
    @Override
    public void absorb(long[] state, Object in, int offset, int length) {
        int v0 = (int) state[0], v1 = (int) state[1], v2 = (int) state[2], v3 = (int) state[3];
        int words = length >>> 2;
        for (int i = 0; i < words; i++) {
            int m = wordAt(in, offset + 4 * i);
            v3 ^= m;
            v0 += v1; v2 += v3; v1 = rotateLeft(v1, 5) ^ v0; v3 = rotateLeft(v3, 8) ^ v2; v0 = rotateLeft(v0, 16);
            v2 += v1; v0 += v3; v1 = rotateLeft(v1, 13) ^ v2; v3 = rotateLeft(v3, 7) ^ v0; v2 = rotateLeft(v2, 16);
            if (c >= 2) {
                v0 += v1; v2 += v3; v1 = rotateLeft(v1, 5) ^ v0; v3 = rotateLeft(v3, 8) ^ v2; v0 = rotateLeft(v0, 16);
                v2 += v1; v0 += v3; v1 = rotateLeft(v1, 13) ^ v2; v3 = rotateLeft(v3, 7) ^ v0; v2 = rotateLeft(v2, 16);
            }
            for (int round = 2; round < c; round++) {
                v0 += v1; v2 += v3; v1 = rotateLeft(v1, 5) ^ v0; v3 = rotateLeft(v3, 8) ^ v2; v0 = rotateLeft(v0, 16);
                v2 += v1; v0 += v3; v1 = rotateLeft(v1, 13) ^ v2; v3 = rotateLeft(v3, 7) ^ v0; v2 = rotateLeft(v2, 16);
            }
            v0 ^= m;
        }
        state[0] = v0; state[1] = v1; state[2] = v2; state[3] = v3;
    }

    @Override
    public long finish(long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        int v0 = (int) state[0], v1 = (int) state[1], v2 = (int) state[2], v3 = (int) state[3];
        int words = length >>> 2;
        for (int i = 0; i < words; i++) {
            int m = wordAt(in, offset + 4 * i);
            v3 ^= m;
            v0 += v1; v2 += v3; v1 = rotateLeft(v1, 5) ^ v0; v3 = rotateLeft(v3, 8) ^ v2; v0 = rotateLeft(v0, 16);
            v2 += v1; v0 += v3; v1 = rotateLeft(v1, 13) ^ v2; v3 = rotateLeft(v3, 7) ^ v0; v2 = rotateLeft(v2, 16);
            if (c >= 2) {
                v0 += v1; v2 += v3; v1 = rotateLeft(v1, 5) ^ v0; v3 = rotateLeft(v3, 8) ^ v2; v0 = rotateLeft(v0, 16);
                v2 += v1; v0 += v3; v1 = rotateLeft(v1, 13) ^ v2; v3 = rotateLeft(v3, 7) ^ v0; v2 = rotateLeft(v2, 16);
            }
            for (int round = 2; round < c; round++) {
                v0 += v1; v2 += v3; v1 = rotateLeft(v1, 5) ^ v0; v3 = rotateLeft(v3, 8) ^ v2; v0 = rotateLeft(v0, 16);
                v2 += v1; v0 += v3; v1 = rotateLeft(v1, 13) ^ v2; v3 = rotateLeft(v3, 7) ^ v0; v2 = rotateLeft(v2, 16);
            }
            v0 ^= m;
        }

        int last = (int) Bytes.partialWord(in, offset + 4 * words, length & 3) | (length << 24);
        v3 ^= last;
        for (int round = 0; round < c; round++) {
            v0 += v1; v2 += v3; v1 = rotateLeft(v1, 5) ^ v0; v3 = rotateLeft(v3, 8) ^ v2; v0 = rotateLeft(v0, 16);
            v2 += v1; v0 += v3; v1 = rotateLeft(v1, 13) ^ v2; v3 = rotateLeft(v3, 7) ^ v0; v2 = rotateLeft(v2, 16);
        }
        v0 ^= last;

        v2 ^= wide ? 0xee : 0xff;
        for (int round = 0; round < d; round++) {
            v0 += v1; v2 += v3; v1 = rotateLeft(v1, 5) ^ v0; v3 = rotateLeft(v3, 8) ^ v2; v0 = rotateLeft(v0, 16);
            v2 += v1; v0 += v3; v1 = rotateLeft(v1, 13) ^ v2; v3 = rotateLeft(v3, 7) ^ v0; v2 = rotateLeft(v2, 16);
        }
        int first = v1 ^ v3;
        if (!wide) {
            return output.acceptInt(first, tag, tagOffset);
        }

        v1 ^= 0xdd;
        for (int round = 0; round < d; round++) {
            v0 += v1; v2 += v3; v1 = rotateLeft(v1, 5) ^ v0; v3 = rotateLeft(v3, 8) ^ v2; v0 = rotateLeft(v0, 16);
            v2 += v1; v0 += v3; v1 = rotateLeft(v1, 13) ^ v2; v3 = rotateLeft(v3, 7) ^ v0; v2 = rotateLeft(v2, 16);
        }
        return output.accept(Integer.toUnsignedLong(first) | ((long) (v1 ^ v3) << 32), tag, tagOffset);
    }
    // spotless:on

    /** The mask changes nothing, but stops C2 from unrolling the loop, which would cost short messages dearly. */
    private static int wordAt(Object in, int index) {
        return Bytes.getInt(in, index & Integer.MAX_VALUE);
    }
}
