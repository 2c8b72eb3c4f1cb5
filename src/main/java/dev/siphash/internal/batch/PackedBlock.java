package dev.siphash.internal.batch;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.sip.Lanes;
import dev.siphash.internal.sip.SipKernel;

/** Messages that lie end to end in one array, divided by offsets. */
final class PackedBlock extends Block {
    private static final byte[] NO_DATA = {};
    private static final int[] NO_OFFSETS = {};

    private final long[] lastWords;
    private final long[] words;

    /** For each lane, the index at which its message's whole words end. */
    private final int[] wordsEnd = new int[Lanes.MAX];

    private byte[] data = NO_DATA;
    private int[] offsets = NO_OFFSETS;

    PackedBlock(long[][] rows) {
        this.lastWords = rows[0];
        this.words = rows[1];
    }

    Block of(byte[] data, int[] offsets) {
        this.data = data;
        this.offsets = offsets;
        return this;
    }

    @Override
    void release() {
        of(NO_DATA, NO_OFFSETS);
    }

    @Override
    int length(int message) {
        return end(message) - start(message);
    }

    @Override
    long hashAlone(SipKernel kernel, long[] state, int message) {
        return kernel.hash(state, data, start(message), length(message));
    }

    @Override
    long[] readRow(Seating seating, int row) {
        if (row == seating.topRow()) {
            readEnds(seating);
        }
        return row == 0 ? lastWords : readWords(8 * row, seating.lanesIn(row));
    }

    /** Goes in the order of the messages, which lets the processor fetch them into its cache ahead of time. */
    private void readEnds(Seating seating) {
        int first = 0;
        for (; first < count && end(first) < 8; first++) {
            lastWords[seating.laneOf(first)] = SipKernel.lastWord(data, start(first), length(first));
        }
        // The rest have eight bytes before their ends, of their own or not, so need no branch on their lengths.
        for (int message = first; message < count; message++) {
            int lane = seating.laneOf(message);
            int end = end(message);
            int length = length(message);
            wordsEnd[lane] = end - (length & 7);
            lastWords[lane] = lastWordBefore(data, end, length);
        }
    }

    private long[] readWords(int bytesBeforeEnd, int lanes) {
        for (int lane = 0; lane < lanes; lane++) {
            words[lane] = Bytes.getLong(data, wordsEnd[lane] - bytesBeforeEnd);
        }
        return words;
    }

    private int start(int message) {
        return offsets[from + message];
    }

    private int end(int message) {
        return offsets[from + message + 1];
    }
}
