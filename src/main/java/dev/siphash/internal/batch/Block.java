package dev.siphash.internal.batch;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.sip.Lanes;
import dev.siphash.internal.sip.SipKernel;

/**
 * A view of up to {@link Lanes#MAX} consecutive messages of a batch, which are numbered from 0. It is moved along the
 * batch, and kept for the next one, so that nothing is allocated.
 */
abstract sealed class Block permits ArraysBlock, PackedBlock {
    /** Where the block starts in its batch. */
    int from;

    int count;

    abstract int length(int message);

    abstract long hashAlone(SipKernel kernel, long[] state, int message);

    /** A word for each lane that reaches the row. Rows must be read in turn, from the top one down to 0. */
    abstract long[] readRow(Seating seating, int row);

    /** Lets go of the caller's arrays. */
    abstract void release();

    /** A message's last word, where the array has eight bytes before the message's end. */
    static long lastWordBefore(byte[] array, int end, int length) {
        return SipKernel.withLength(Bytes.tailBefore(array, end, length), length);
    }
}
