package dev.siphash.internal.sip;

import static java.lang.Long.rotateLeft;

/**
 * Many SipHash states side by side. Each step is a plain loop over arrays, which C2 turns into vector instructions with
 * no JVM flag.
 *
 * <p>C2 gives up on a loop much longer than one round, so each has one, with the XOR that comes before or after it.
 * It also gives up unless every array is read at the same index, so words arrive in rows of their own.
 */
public final class Lanes {
    /** Enough to hide the cost of entering a loop, and few enough for the L1 cache. */
    public static final int MAX = 256;

    private static final long[] ZEROS = newRow();

    private final long[] v0 = newRow();
    private final long[] v1 = newRow();
    private final long[] v2 = newRow();
    private final long[] v3 = newRow();

    /** How many lanes have a state. */
    private int started;

    /**
     * A word for each lane, and six to spare. With its header the array then fills whole cache lines, so rows that are
     * made together are aligned alike. On a Skylake that is worth 15%.
     */
    public static long[] newRow() {
        return new long[MAX + 6];
    }

    public void reset() {
        started = 0;
    }

    /** Starts the next lane from a state of its own. */
    public void start(long[] state) {
        int lane = started++;
        v0[lane] = state[0];
        v1[lane] = state[1];
        v2[lane] = state[2];
        v3[lane] = state[3];
    }

    /** Gives a word to the first {@code count} lanes. Any that have not started do so now, from the initial state. */
    public void absorb(SipKernel kernel, long[] initialState, long[] m, int count) {
        for (int i = 0, end = Math.min(started, count); i < end; i++) {
            v0[i] = round(i, v0[i], v1[i], v2[i], v3[i] ^ m[i]);
        }
        long s0 = initialState[0], s1 = initialState[1], s2 = initialState[2], s3 = initialState[3];
        for (int i = started; i < count; i++) {
            v0[i] = round(i, s0, s1, s2, s3 ^ m[i]);
        }
        started = Math.max(started, count);
        if (kernel.c == 1) {
            for (int i = 0; i < count; i++) {
                v0[i] ^= m[i];
            }
        } else {
            rounds(kernel.c - 2, count);
            for (int i = 0; i < count; i++) {
                v0[i] = round(i, v0[i], v1[i], v2[i], v3[i]) ^ m[i];
            }
        }
    }

    /** Leaves the first word of each started lane's tag in {@code out}. */
    public void finish(SipKernel kernel, long[] out) {
        long mark = kernel.finalMark;
        for (int i = 0; i < started; i++) {
            v0[i] = round(i, v0[i], v1[i], v2[i] ^ mark, v3[i]);
        }
        endTagWord(kernel, out);
    }

    /** After {@link #finish}, leaves the second word of each 128-bit tag in {@code out}. */
    public void finishSecondWord(SipKernel kernel, long[] out) {
        for (int i = 0; i < started; i++) {
            v0[i] = round(i, v0[i], v1[i] ^ 0xdd, v2[i], v3[i]);
        }
        endTagWord(kernel, out);
    }

    /** Zeroes the first {@code count} lanes. The rounds can be run backwards, so a state gives its key away. */
    public void erase(int count) {
        erase(v0, count);
        erase(v1, count);
        erase(v2, count);
        erase(v3, count);
    }

    /** A copy is quicker to start than the loop in {@code Arrays.fill}. */
    public static void erase(long[] row, int count) {
        System.arraycopy(ZEROS, 0, row, 0, count);
    }

    /** The final rounds after the first, which took the mark. */
    private void endTagWord(SipKernel kernel, long[] out) {
        rounds(kernel.d - 1, started);
        for (int i = 0; i < started; i++) {
            out[i] = v0[i] ^ v1[i] ^ v2[i] ^ v3[i];
        }
    }

    private void rounds(int rounds, int count) {
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < count; i++) {
                v0[i] = round(i, v0[i], v1[i], v2[i], v3[i]);
            }
        }
    }

    /** Leaves {@code v1} to {@code v3} in their lane, and returns {@code v0}, which may have an XOR still to come. */
    private long round(int lane, long v0, long v1, long v2, long v3) {
        // spotless:off
        v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
        v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32); v0 += v3; v3 = rotateLeft(v3, 21) ^ v0;
        // spotless:on
        this.v1[lane] = v1;
        this.v2[lane] = v2;
        this.v3[lane] = v3;
        return v0;
    }
}
