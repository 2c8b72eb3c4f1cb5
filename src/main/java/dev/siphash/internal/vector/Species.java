package dev.siphash.internal.vector;

import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/** The vector shape that the loops share. */
final class Species {
    static final VectorSpecies<Long> LONGS = LongVector.SPECIES_256;
    static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_256;

    private Species() {}

    /** Saves holding a trial that the loop is sure to lose. */
    static void checkSupported() {
        if (LongVector.SPECIES_PREFERRED.length() < LONGS.length() || ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN) {
            throw new UnsupportedOperationException("the CPU has no little-endian 256-bit integer vectors, as in AVX2");
        }
    }
}
