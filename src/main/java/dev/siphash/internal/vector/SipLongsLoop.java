package dev.siphash.internal.vector;

import static dev.siphash.internal.vector.Species.LONGS;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.siphash.internal.sip.LongsLoop;
import dev.siphash.internal.sip.SipKernel;
import jdk.incubator.vector.LongVector;

/** SipHash-c-d of one eight-byte message in each lane. */
public final class SipLongsLoop implements LongsLoop {
    /** The last word of such a message is only its length. */
    private static final long LAST = 8L << 56;

    public SipLongsLoop() {
        Species.checkSupported();
    }

    // spotless:off
    @Override
    public void hash(SipKernel kernel, long[] state, long[] in, long[] out, int from, int to) {
        for (int i = from; i < to; i += LONGS.length()) {
            LongVector v0 = LongVector.broadcast(LONGS, state[0]), v1 = LongVector.broadcast(LONGS, state[1]);
            LongVector v2 = LongVector.broadcast(LONGS, state[2]), v3 = LongVector.broadcast(LONGS, state[3]);
            LongVector m = LongVector.fromArray(LONGS, in, i);
            v3 = v3.lanewise(XOR, m);
            for (int round = 0; round < kernel.c; round++) {
                v0 = v0.add(v1); v2 = v2.add(v3);
                v1 = v1.lanewise(ROL, 13).lanewise(XOR, v0); v3 = v3.lanewise(ROL, 16).lanewise(XOR, v2);
                v0 = v0.lanewise(ROL, 32);
                v2 = v2.add(v1); v0 = v0.add(v3);
                v1 = v1.lanewise(ROL, 17).lanewise(XOR, v2); v3 = v3.lanewise(ROL, 21).lanewise(XOR, v0);
                v2 = v2.lanewise(ROL, 32);
            }
            v0 = v0.lanewise(XOR, m);

            v3 = v3.lanewise(XOR, LAST);
            for (int round = 0; round < kernel.c; round++) {
                v0 = v0.add(v1); v2 = v2.add(v3);
                v1 = v1.lanewise(ROL, 13).lanewise(XOR, v0); v3 = v3.lanewise(ROL, 16).lanewise(XOR, v2);
                v0 = v0.lanewise(ROL, 32);
                v2 = v2.add(v1); v0 = v0.add(v3);
                v1 = v1.lanewise(ROL, 17).lanewise(XOR, v2); v3 = v3.lanewise(ROL, 21).lanewise(XOR, v0);
                v2 = v2.lanewise(ROL, 32);
            }
            v0 = v0.lanewise(XOR, LAST);

            v2 = v2.lanewise(XOR, kernel.finalMark);
            for (int round = 0; round < kernel.d; round++) {
                v0 = v0.add(v1); v2 = v2.add(v3);
                v1 = v1.lanewise(ROL, 13).lanewise(XOR, v0); v3 = v3.lanewise(ROL, 16).lanewise(XOR, v2);
                v0 = v0.lanewise(ROL, 32);
                v2 = v2.add(v1); v0 = v0.add(v3);
                v1 = v1.lanewise(ROL, 17).lanewise(XOR, v2); v3 = v3.lanewise(ROL, 21).lanewise(XOR, v0);
                v2 = v2.lanewise(ROL, 32);
            }
            v0.lanewise(XOR, v1).lanewise(XOR, v2).lanewise(XOR, v3).intoArray(out, i);
        }
    }
    // spotless:on
}
