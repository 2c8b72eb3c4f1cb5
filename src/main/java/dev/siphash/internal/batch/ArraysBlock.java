package dev.siphash.internal.batch;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.sip.SipKernel;

/** Messages in arrays of their own. Reaching an array costs more than reading it, so each visit fills several rows. */
final class ArraysBlock extends Block {
    static final int ROWS_AT_ONCE = 5;

    private static final byte[][] NONE = {};

    private final long[][] rows;
    private byte[][] messages = NONE;

    ArraysBlock(long[][] rows) {
        this.rows = rows;
    }

    Block of(byte[][] messages) {
        this.messages = messages;
        return this;
    }

    @Override
    void release() {
        messages = NONE;
    }

    @Override
    int length(int message) {
        return messages[from + message].length;
    }

    @Override
    long hashAlone(SipKernel kernel, long[] state, int message) {
        byte[] array = messages[from + message];
        return kernel.hash(state, array, 0, array.length);
    }

    @Override
    long[] readRow(Seating seating, int row) {
        int place = row % ROWS_AT_ONCE;
        if (row == seating.topRow() || place == ROWS_AT_ONCE - 1) {
            int lowest = row - place;
            fillAllRows(seating, lowest);
            fillSomeRows(seating, lowest);
            if (lowest == 0) {
                readMessagesUnderAWord(seating);
            }
        }
        return rows[place];
    }

    /** Apart from the other loops, which would spill their registers around a call too rare to be inlined. */
    private void readMessagesUnderAWord(Seating seating) {
        long[] lastWords = rows[0];
        for (int lane = seating.lanesIn(1), end = seating.lanesIn(0); lane < end; lane++) {
            byte[] array = messages[from + seating.messageIn(lane)];
            lastWords[lane] = SipKernel.lastWord(array, 0, array.length);
        }
    }

    /** {@link #fillSomeRows} without its tests, for the lanes that reach every row. The copy is worth up to 3%. */
    private void fillAllRows(Seating seating, int lowest) {
        long[] row0 = rows[0], row1 = rows[1], row2 = rows[2], row3 = rows[3], row4 = rows[4];
        for (int lane = 0, end = seating.lanesIn(lowest + 4); lane < end; lane++) {
            byte[] array = messages[from + seating.messageIn(lane)];
            int index = (array.length & -8) - 8 * lowest;
            row4[lane] = Bytes.getLong(array, index - 32);
            row3[lane] = Bytes.getLong(array, index - 24);
            row2[lane] = Bytes.getLong(array, index - 16);
            row1[lane] = Bytes.getLong(array, index - 8);
            row0[lane] = lowest == 0 ? lastWordBefore(array, array.length, array.length) : Bytes.getLong(array, index);
        }
    }

    /** For the other messages of a word or more. The lanes are in order of length, so the tests are well predicted. */
    private void fillSomeRows(Seating seating, int lowest) {
        long[] row0 = rows[0], row1 = rows[1], row2 = rows[2], row3 = rows[3];
        for (int lane = seating.lanesIn(lowest + 4), end = seating.lanesIn(Math.max(lowest, 1)); lane < end; lane++) {
            byte[] array = messages[from + seating.messageIn(lane)];
            int index = (array.length & -8) - 8 * lowest;
            if (index >= 24) {
                row3[lane] = Bytes.getLong(array, index - 24);
            }
            if (index >= 16) {
                row2[lane] = Bytes.getLong(array, index - 16);
            }
            if (index >= 8) {
                row1[lane] = Bytes.getLong(array, index - 8);
            }
            row0[lane] = lowest == 0 ? lastWordBefore(array, array.length, array.length) : Bytes.getLong(array, index);
        }
    }
}
