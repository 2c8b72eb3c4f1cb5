package dev.siphash.internal.sip;

import dev.siphash.internal.VectorGate;
import java.util.Arrays;

/** Hashes each {@code long} of an array as a message of its own. */
public final class SipLongs {
    public static final VectorGate<LongsLoop> GATE =
            new VectorGate<>("hashLongs", "SipLongsLoop", LongsLoop.class, SipLongs::hashOneByOne, SipLongs::exercise);

    /** The vector loop takes a multiple of this many. */
    private static final int LANES = 4;

    private SipLongs() {}

    public static void hashAll(SipKernel kernel, long[] state, long[] in, long[] out) {
        int done = 0;
        LongsLoop vector = GATE.loopFor((long) Long.BYTES * in.length);
        if (vector != null) {
            done = in.length & -LANES;
            vector.hash(kernel, state, in, out, 0, done);
        }
        hashOneByOne(kernel, state, in, out, done, in.length);
    }

    private static void hashOneByOne(SipKernel kernel, long[] state, long[] in, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = kernel.hashShort(state, in[i], 0, Long.BYTES);
        }
    }

    /** Runs several round counts and lengths, so that C2 compiles for all of them at once. */
    private static long[] exercise(LongsLoop loop, byte[] data) {
        long[] values = new long[128 * LANES];
        Arrays.setAll(values, i -> data[i]);
        for (int c = 1; c <= 4; c *= 2) {
            SipKernel kernel = SipKernels.of(c, c + 2, c == 4);
            long[] state = SipKernel.initialState(values[0], values[1], kernel.wide);
            loop.hash(kernel, state, values, values, 0, 0);
            loop.hash(kernel, state, values, values, 0, c == 4 ? LANES : values.length);
        }
        return values;
    }
}
