package dev.siphash.internal.vector;

import static dev.siphash.internal.vector.Species.BYTES;
import static dev.siphash.internal.vector.Species.LONGS;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.siphash.internal.PacketLoop;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorShuffle;

/** HighwayHash's update in 256-bit vectors. */
public final class HighwayLoop implements PacketLoop {
    private static final int[] ZIP_ORDER = {3, 12, 2, 5, 14, 1, 15, 0, 11, 4, 10, 13, 9, 6, 8, 7};
    private static final VectorShuffle<Byte> ZIP = VectorShuffle.fromOp(BYTES, j -> (j & 16) + ZIP_ORDER[j & 15]);

    /** A mask on one side and a shift on the other is the shape that JDK 24 and later turn into one vpmuludq. */
    private static final long LO = 0xffffffffL;

    public HighwayLoop() {
        Species.checkSupported();
    }

    // spotless:off
    @Override
    public void absorb(long[] state, byte[] in, int offset, int length) {
        LongVector v0 = LongVector.fromArray(LONGS, state, 0), v1 = LongVector.fromArray(LONGS, state, 4);
        LongVector mul0 = LongVector.fromArray(LONGS, state, 8), mul1 = LongVector.fromArray(LONGS, state, 12);
        for (int i = 0; i < length; i += 32) {
            LongVector p = ByteVector.fromArray(BYTES, in, offset + i).reinterpretAsLongs();
            v1 = v1.add(mul0.add(p));
            mul0 = mul0.lanewise(XOR, v1.and(LO).mul(v0.lanewise(LSHR, 32)));
            v0 = v0.add(mul1);
            mul1 = mul1.lanewise(XOR, v0.and(LO).mul(v1.lanewise(LSHR, 32)));
            v0 = v0.add(v1.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());
            v1 = v1.add(v0.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());
        }
        v0.intoArray(state, 0); v1.intoArray(state, 4); mul0.intoArray(state, 8); mul1.intoArray(state, 12);
    }
    // spotless:on
}
