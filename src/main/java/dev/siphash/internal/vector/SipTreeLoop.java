package dev.siphash.internal.vector;

import static dev.siphash.internal.vector.Species.BYTES;
import static dev.siphash.internal.vector.Species.LONGS;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.siphash.internal.packet.PacketLoop;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.LongVector;

/** The four lanes of SipTreeHash in 256-bit vectors. One loop serves both variants: 1-3's alone would be inlined. */
public abstract class SipTreeLoop implements PacketLoop {
    /** Whether the rounds are 2-4 and not 1-3. */
    private final boolean extraRound;

    private SipTreeLoop(boolean extraRound) {
        Species.checkSupported();
        this.extraRound = extraRound;
    }

    // spotless:off
    @Override
    public final void absorb(long[] state, byte[] in, int offset, int length) {
        LongVector v0 = LongVector.fromArray(LONGS, state, 0), v1 = LongVector.fromArray(LONGS, state, 4);
        LongVector v2 = LongVector.fromArray(LONGS, state, 8), v3 = LongVector.fromArray(LONGS, state, 12);
        for (int i = 0; i < length; i += 32) {
            LongVector m = ByteVector.fromArray(BYTES, in, offset + i).reinterpretAsLongs();
            v3 = v3.lanewise(XOR, m);
            v0 = v0.add(v1); v2 = v2.add(v3);
            v1 = v1.lanewise(ROL, 13).lanewise(XOR, v0); v3 = v3.lanewise(ROL, 16).lanewise(XOR, v2);
            v0 = v0.lanewise(ROL, 32);
            v2 = v2.add(v1); v0 = v0.add(v3);
            v1 = v1.lanewise(ROL, 17).lanewise(XOR, v2); v3 = v3.lanewise(ROL, 21).lanewise(XOR, v0);
            v2 = v2.lanewise(ROL, 32);
            if (extraRound) {
                v0 = v0.add(v1); v2 = v2.add(v3);
                v1 = v1.lanewise(ROL, 13).lanewise(XOR, v0); v3 = v3.lanewise(ROL, 16).lanewise(XOR, v2);
                v0 = v0.lanewise(ROL, 32);
                v2 = v2.add(v1); v0 = v0.add(v3);
                v1 = v1.lanewise(ROL, 17).lanewise(XOR, v2); v3 = v3.lanewise(ROL, 21).lanewise(XOR, v0);
                v2 = v2.lanewise(ROL, 32);
            }
            v0 = v0.lanewise(XOR, m);
        }
        v0.intoArray(state, 0); v1.intoArray(state, 4); v2.intoArray(state, 8); v3.intoArray(state, 12);
    }
    // spotless:on

    /** SipTreeHash-1-3. */
    public static final class OneRound extends SipTreeLoop {
        public OneRound() {
            super(false);
        }
    }

    /** SipTreeHash-2-4. */
    public static final class TwoRounds extends SipTreeLoop {
        public TwoRounds() {
            super(true);
        }
    }
}
