package dev.siphash.internal.sip;

import static java.lang.Long.rotateLeft;

import java.util.Arrays;

/**
 * Many SipHash states side by side. Each step is a plain loop over arrays, which C2 turns into vector instructions with
 * no JVM flag. A step works on the first {@code count} lanes.
 */
public final class Lanes {
    /** Enough to hide the cost of entering a loop, and few enough for the L1 cache. */
    public static final int MAX = 256;

    private final long[] v0 = newRow();
    private final long[] v1 = newRow();
    private final long[] v2 = newRow();
    private final long[] v3 = newRow();

    /**
     * A word for each lane, and six to spare. With its header the array then fills whole cache lines, so rows that are
     * made together are aligned alike. On a Skylake that is worth 15%.
     */
    public static long[] newRow() {
        return new long[MAX + 6];
    }

    public void start(long[] state, int count) {
        Arrays.fill(v0, 0, count, state[0]);
        Arrays.fill(v1, 0, count, state[1]);
        Arrays.fill(v2, 0, count, state[2]);
        Arrays.fill(v3, 0, count, state[3]);
    }

    public void absorb(SipKernel kernel, long[] m, int count) {
        xor(v3, m, count);
        for (int round = 0; round < kernel.c; round++) {
            round(v0, v1, v2, v3, count);
        }
        xor(v0, m, count);
    }

    /** Leaves the first word of each tag in {@code out}. */
    public void finish(SipKernel kernel, long[] out, int count) {
        xor(v2, kernel.finalMark, count);
        for (int round = 0; round < kernel.d; round++) {
            round(v0, v1, v2, v3, count);
        }
        fold(v0, v1, v2, v3, out, count);
    }

    public void erase() {
        Arrays.fill(v0, 0);
        Arrays.fill(v1, 0);
        Arrays.fill(v2, 0);
        Arrays.fill(v3, 0);
    }

    // spotless:off
    private static void round(long[] lanes0, long[] lanes1, long[] lanes2, long[] lanes3, int count) {
        for (int i = 0; i < count; i++) {
            long v0 = lanes0[i], v1 = lanes1[i], v2 = lanes2[i], v3 = lanes3[i];
            v0 += v1; v1 = rotateLeft(v1, 13) ^ v0; v0 = rotateLeft(v0, 32); v2 += v3; v3 = rotateLeft(v3, 16) ^ v2;
            v0 += v3; v3 = rotateLeft(v3, 21) ^ v0; v2 += v1; v1 = rotateLeft(v1, 17) ^ v2; v2 = rotateLeft(v2, 32);
            lanes0[i] = v0; lanes1[i] = v1; lanes2[i] = v2; lanes3[i] = v3;
        }
    }
    // spotless:on

    private static void xor(long[] v, long[] m, int count) {
        for (int i = 0; i < count; i++) {
            v[i] ^= m[i];
        }
    }

    private static void xor(long[] v, long mark, int count) {
        for (int i = 0; i < count; i++) {
            v[i] ^= mark;
        }
    }

    private static void fold(long[] v0, long[] v1, long[] v2, long[] v3, long[] out, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = v0[i] ^ v1[i] ^ v2[i] ^ v3[i];
        }
    }
}
