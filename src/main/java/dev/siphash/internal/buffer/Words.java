package dev.siphash.internal.buffer;

import dev.siphash.internal.Kernel;
import dev.siphash.internal.sip.SipKernel;

/** Messages short enough to be held in two little-endian words, zero past their length. */
public final class Words {
    /** Such a message is shorter than this. */
    static final int LIMIT = 16;

    private Words() {}

    /** The first word of the tag. SipHash takes the words as they are, and the other families from memory. */
    public static long hash(Kernel kernel, long[] initialState, long low, long high, int length) {
        if (kernel instanceof SipKernel sip) {
            return sip.hashShort(initialState, low, high, length);
        }
        try (Encoder encoder = Encoder.borrow()) {
            return kernel.hash(initialState, encoder.words(low, high), 0, length);
        }
    }
}
