package dev.siphash.internal.vector;

import static dev.siphash.internal.vector.Species.BYTES;
import static dev.siphash.internal.vector.Species.LONGS;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.siphash.internal.highway.HighwayLoops;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorShuffle;

/**
 * HighwayHash in 256-bit vectors, for JDKs before 25. {@link Highway128Loops} is faster, but once JDK 17 has seen
 * vectors of two widths it boxes them all, and the other loops need 256 bits.
 */
public final class Highway256Loops implements HighwayLoops {
    private static final int[] ZIP_ORDER = {3, 12, 2, 5, 14, 1, 15, 0, 11, 4, 10, 13, 9, 6, 8, 7};
    private static final VectorShuffle<Byte> ZIP = VectorShuffle.fromOp(BYTES, j -> (j & 16) + ZIP_ORDER[j & 15]);

    /** Exchanges the vector's halves, and each lane's. */
    private static final VectorShuffle<Byte> SWAP = VectorShuffle.fromOp(BYTES, j -> j ^ 16 ^ 4);

    private static final long LO = 0xffffffffL;
    private static final byte[] NO_PACKETS = {};

    public Highway256Loops() {
        Species.checkSupported();
    }

    @Override
    public void absorb(long[] state, byte[] in, int offset, int length) {
        update(state, in, offset, length, 0);
    }

    @Override
    public void finalRounds(long[] state, int rounds) {
        update(state, NO_PACKETS, 0, 0, rounds);
    }

    // spotless:off
    /** Both loops, as either alone is short enough to be inlined. */
    private static void update(long[] state, byte[] in, int offset, int length, int finalRounds) {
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
        for (int round = 0; round < finalRounds; round++) {
            LongVector p = v0.reinterpretAsBytes().rearrange(SWAP).reinterpretAsLongs();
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
