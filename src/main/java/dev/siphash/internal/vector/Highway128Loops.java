package dev.siphash.internal.vector;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.siphash.internal.highway.HighwayLoops;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * HighwayHash with each vector as two 128-bit halves, a and b. The zip of a half is one fast instruction, whereas for
 * 256 bits C2 emits a slower shuffle that could cross between the halves.
 */
public final class Highway128Loops implements HighwayLoops {
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_128;
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;
    private static final VectorShuffle<Byte> ZIP =
            VectorShuffle.fromValues(BYTES, 3, 12, 2, 5, 14, 1, 15, 0, 11, 4, 10, 13, 9, 6, 8, 7);

    /** A mask on one side and a shift on the other is the shape that JDK 25 turns into one vpmuludq. */
    private static final long LO = 0xffffffffL;

    public Highway128Loops() {
        Species.checkSupported();
    }

    // spotless:off
    @Override
    public void absorb(long[] state, byte[] in, int offset, int length) {
        LongVector v0a = LongVector.fromArray(LONGS, state, 0), v0b = LongVector.fromArray(LONGS, state, 2);
        LongVector v1a = LongVector.fromArray(LONGS, state, 4), v1b = LongVector.fromArray(LONGS, state, 6);
        LongVector mul0a = LongVector.fromArray(LONGS, state, 8), mul0b = LongVector.fromArray(LONGS, state, 10);
        LongVector mul1a = LongVector.fromArray(LONGS, state, 12), mul1b = LongVector.fromArray(LONGS, state, 14);
        for (int i = 0; i < length; i += 32) {
            LongVector pa = ByteVector.fromArray(BYTES, in, offset + i).reinterpretAsLongs();
            LongVector pb = ByteVector.fromArray(BYTES, in, offset + i + 16).reinterpretAsLongs();

            v1a = v1a.add(mul0a.add(pa));
            mul0a = mul0a.lanewise(XOR, v1a.and(LO).mul(v0a.lanewise(LSHR, 32)));
            v0a = v0a.add(mul1a);
            mul1a = mul1a.lanewise(XOR, v0a.and(LO).mul(v1a.lanewise(LSHR, 32)));
            v0a = v0a.add(v1a.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());
            v1a = v1a.add(v0a.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());

            v1b = v1b.add(mul0b.add(pb));
            mul0b = mul0b.lanewise(XOR, v1b.and(LO).mul(v0b.lanewise(LSHR, 32)));
            v0b = v0b.add(mul1b);
            mul1b = mul1b.lanewise(XOR, v0b.and(LO).mul(v1b.lanewise(LSHR, 32)));
            v0b = v0b.add(v1b.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());
            v1b = v1b.add(v0b.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());
        }
        v0a.intoArray(state, 0); v1a.intoArray(state, 4); mul0a.intoArray(state, 8); mul1a.intoArray(state, 12);
        v0b.intoArray(state, 2); v1b.intoArray(state, 6); mul0b.intoArray(state, 10); mul1b.intoArray(state, 14);
    }

    @Override
    public void finalRounds(long[] state, int rounds) {
        LongVector v0a = LongVector.fromArray(LONGS, state, 0), v0b = LongVector.fromArray(LONGS, state, 2);
        LongVector v1a = LongVector.fromArray(LONGS, state, 4), v1b = LongVector.fromArray(LONGS, state, 6);
        LongVector mul0a = LongVector.fromArray(LONGS, state, 8), mul0b = LongVector.fromArray(LONGS, state, 10);
        LongVector mul1a = LongVector.fromArray(LONGS, state, 12), mul1b = LongVector.fromArray(LONGS, state, 14);
        for (int round = 0; round < rounds; round++) {
            LongVector pa = v0b.lanewise(ROL, 32);
            LongVector pb = v0a.lanewise(ROL, 32);

            v1a = v1a.add(mul0a.add(pa));
            mul0a = mul0a.lanewise(XOR, v1a.and(LO).mul(v0a.lanewise(LSHR, 32)));
            v0a = v0a.add(mul1a);
            mul1a = mul1a.lanewise(XOR, v0a.and(LO).mul(v1a.lanewise(LSHR, 32)));
            v0a = v0a.add(v1a.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());
            v1a = v1a.add(v0a.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());

            v1b = v1b.add(mul0b.add(pb));
            mul0b = mul0b.lanewise(XOR, v1b.and(LO).mul(v0b.lanewise(LSHR, 32)));
            v0b = v0b.add(mul1b);
            mul1b = mul1b.lanewise(XOR, v0b.and(LO).mul(v1b.lanewise(LSHR, 32)));
            v0b = v0b.add(v1b.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());
            v1b = v1b.add(v0b.reinterpretAsBytes().rearrange(ZIP).reinterpretAsLongs());
        }
        v0a.intoArray(state, 0); v1a.intoArray(state, 4); mul0a.intoArray(state, 8); mul1a.intoArray(state, 12);
        v0b.intoArray(state, 2); v1b.intoArray(state, 6); mul0b.intoArray(state, 10); mul1b.intoArray(state, 14);
    }
    // spotless:on
}
