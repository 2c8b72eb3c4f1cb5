package dev.siphash.internal.sip;

import dev.siphash.internal.VectorGate;
import java.util.Arrays;

/** Hashes each {@code long} of an array as a message of its own. */
public abstract class LongsLoop {
    /** The vector loop takes a multiple of this many. */
    private static final int BATCH = 8;

    private static final LongsLoop SCALAR = new LongsLoop() {
        @Override
        public void hash(SipKernel kernel, long[] state, long[] in, long[] out, int from, int to) {
            for (int i = from; i < to; i++) {
                out[i] = kernel.hashShort(state, in[i], 0, Long.BYTES);
            }
        }
    };

    public static final VectorGate<LongsLoop> GATE =
            new VectorGate<>("hashLongs", "SipLongsLoop", LongsLoop.class, SCALAR, LongsLoop::exercise);

    protected LongsLoop() {}

    public abstract void hash(SipKernel kernel, long[] state, long[] in, long[] out, int from, int to);

    public static void hashAll(SipKernel kernel, long[] state, long[] in, long[] out) {
        int batched = in.length & -BATCH;
        LongsLoop vector = batched == 0 ? null : GATE.loopFor((long) Long.BYTES * batched);
        if (vector != null) {
            vector.hash(kernel, state, in, out, 0, batched);
        }
        SCALAR.hash(kernel, state, in, out, vector == null ? 0 : batched, in.length);
    }

    /** Runs several round counts and lengths, so that C2 compiles for all of them at once. */
    private static int exercise(LongsLoop loop, byte[] data) {
        long[] values = new long[64 * BATCH];
        Arrays.setAll(values, i -> data[i]);
        for (int c = 1; c <= 4; c *= 2) {
            SipKernel kernel = SipKernels.of(c, c + 2, c == 4);
            long[] state = SipKernel.initialState(values[0], values[1], kernel.wide);
            loop.hash(kernel, state, values, values, 0, BATCH);
            loop.hash(kernel, state, values, values, 0, c == 4 ? 2 * BATCH : values.length);
        }
        return Arrays.hashCode(values);
    }
}
