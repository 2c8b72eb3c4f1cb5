package dev.siphash.internal.batch;

import dev.siphash.internal.sip.Lanes;

/**
 * A view of up to {@link Lanes#MAX} consecutive messages of a batch, which are numbered from 0. They have arrays of
 * their own, or are <i>packed</i> end to end in one. It is moved along the batch, and kept for the next one, so that
 * nothing is allocated.
 */
final class Block {
    private static final byte[][] NO_ARRAYS = {};
    private static final byte[] NO_DATA = {};
    private static final int[] NO_OFFSETS = {};

    /** Where the block starts in its batch. */
    int from;

    int count;

    private int total;
    private boolean packed;
    private byte[][] arrays = NO_ARRAYS;
    private byte[] data = NO_DATA;
    private int[] offsets = NO_OFFSETS;

    void open(byte[][] arrays) {
        this.arrays = arrays;
        rewind(false, arrays.length);
    }

    void open(byte[] data, int[] offsets) {
        this.data = data;
        this.offsets = offsets;
        rewind(true, offsets.length - 1);
    }

    /** Lets go of the caller's arrays. */
    void release() {
        arrays = NO_ARRAYS;
        data = NO_DATA;
        offsets = NO_OFFSETS;
    }

    /** Moves to the next block, and returns whether there is one. */
    boolean next() {
        from += count;
        count = nextCount(total - from);
        return count > 0;
    }

    /** Blocks are of even size, so that the last is not too small to pay. */
    static int nextCount(int left) {
        return left / ((left - 1) / Lanes.MAX + 1);
    }

    byte[] array(int message) {
        return packed ? data : arrays[from + message];
    }

    int start(int message) {
        return packed ? offsets[from + message] : 0;
    }

    int end(int message) {
        return packed ? offsets[from + message + 1] : arrays[from + message].length;
    }

    /** How many whole words a message has. */
    int words(int message) {
        return (end(message) - start(message)) >>> 3;
    }

    private void rewind(boolean isPacked, int messages) {
        packed = isPacked;
        total = messages;
        from = 0;
        count = 0;
    }
}
