package dev.siphash.internal;

import dev.siphash.internal.sip.Lanes;
import dev.siphash.internal.sip.SipKernel;
import java.util.Arrays;

/**
 * Hashes many messages under one SipHash key, a block at a time, in {@link Lanes}. Arguments have been checked.
 *
 * <p>A block's messages are given lanes in order of falling length, and are lined up at their ends: row 0 has every
 * message's last word, row 1 the word before it of those that have one, and so on. Each row then fills the first so
 * many lanes. Messages that are long, or longer than nearly all the rest, are hashed one by one.
 */
public final class Batch extends Scratch {
    /** With fewer lanes than this, entering the loops costs more than vectors save. */
    private static final int MIN_LANES = 48;

    /** As that, for messages that have to be sorted by length first. Only a full block is worth the attempt. */
    private static final int MIN_SORTED_LANES = 128;

    /** The fewest messages for which the top row is worth its loops. */
    private static final int MIN_IN_TOP_ROW = 8;

    /** The most whole words that a message in a lane has. Lanes gain most on the final rounds, so little on more. */
    private static final int MAX_WORDS = 16;

    private static final int NO_ROW = -1;
    private static final int[] NO_OFFSETS = {};
    private static final ScratchPool<Batch> POOL = new ScratchPool<>(Batch::new);

    private final Lanes lanes = new Lanes();
    private final long[] row = Lanes.newRow();
    private final long[] nextRow = Lanes.newRow();
    private final long[] lastWords = Lanes.newRow();

    /** For each number of whole words, how many messages have it, and later where their lanes end. */
    private final int[] tally = new int[MAX_WORDS + 1];

    private final int[] messageInLane = new int[Lanes.MAX];

    /** For each lane, the index at which its message's whole words end. */
    private final int[] wordsEnd = new int[Lanes.MAX];

    private Batch() {}

    public static void hashLongs(SipKernel kernel, long[] state, long[] in, long[] out) {
        int done = 0;
        if (paysFor(in.length)) {
            try (Batch batch = POOL.borrow()) {
                while (in.length - done >= MIN_LANES) {
                    int count = Math.min(in.length - done, Lanes.MAX);
                    batch.hashLongs(kernel, state, in, out, done, count);
                    done += count;
                }
            }
        }
        for (int i = done; i < in.length; i++) {
            out[i] = kernel.hashShort(state, in[i], 0, Long.BYTES);
        }
    }

    public static void hashArrays(SipKernel kernel, long[] state, byte[][] messages, long[] out) {
        int done = paysFor(messages.length) ? hashBlocks(kernel, state, messages, NO_OFFSETS, messages.length, out) : 0;
        for (int i = done; i < messages.length; i++) {
            out[i] = kernel.hash(state, messages[i], 0, messages[i].length);
        }
    }

    public static void hashParts(SipKernel kernel, long[] state, byte[] data, int[] offsets, long[] out) {
        int count = offsets.length - 1;
        int done = paysFor(count) ? hashBlocks(kernel, state, data, offsets, count, out) : 0;
        for (int i = done; i < count; i++) {
            out[i] = kernel.hash(state, data, offsets[i], offsets[i + 1] - offsets[i]);
        }
    }

    @Override
    protected void erase() {
        lanes.erase();
        Arrays.fill(row, 0);
        Arrays.fill(nextRow, 0);
        Arrays.fill(lastWords, 0);
    }

    private static boolean paysFor(int messages) {
        return messages >= MIN_LANES && VectorPlatform.VECTORISES_LOOPS;
    }

    private void hashLongs(SipKernel kernel, long[] state, long[] in, long[] out, int from, int count) {
        System.arraycopy(in, from, row, 0, count);
        lanes.start(state, count);
        lanes.absorb(kernel, row, count);
        Arrays.fill(row, 0, count, SipKernel.withLength(0, Long.BYTES));
        lanes.absorb(kernel, row, count);
        lanes.finish(kernel, row, count);
        System.arraycopy(row, 0, out, from, count);
    }

    /** Takes the messages of either form, and returns how many it hashed. */
    private static int hashBlocks(SipKernel kernel, long[] state, Object source, int[] offsets, int total, long[] out) {
        int done = 0;
        try (Batch batch = POOL.borrow()) {
            while (total - done >= MIN_LANES) {
                int count = Math.min(total - done, Lanes.MAX);
                batch.hashBlock(kernel, state, source, offsets, done, count, out);
                done += count;
            }
        }
        return done;
    }

    private void hashBlock(
            SipKernel kernel, long[] state, Object source, int[] offsets, int from, int count, long[] out) {
        // With one round for a word, reading the word costs most of what lanes save on it.
        int maxWords = kernel.c == 1 ? MAX_WORDS / 2 : MAX_WORDS;
        int firstWords = length(source, offsets, from) >>> 3;
        int topRow = NO_ROW;
        if (firstWords <= maxWords) { // Where one is long, many are likely to be, and a tally would be wasted.
            if (seatIfAllHave(firstWords, source, offsets, from, count)) {
                hashRows(kernel, state, source, firstWords, out);
                return;
            }
            if (count == Lanes.MAX) {
                tallyWords(source, offsets, from, count);
                topRow = allotLanes(maxWords);
            }
        }
        for (int i = from; i < from + count; i++) {
            int length = length(source, offsets, i);
            if (length >>> 3 <= topRow) {
                seat(tally[length >>> 3]++, source, offsets, i);
            } else {
                out[i] = kernel.hash(state, array(source, i), offset(source, offsets, i), length);
            }
        }
        if (topRow != NO_ROW) {
            hashRows(kernel, state, source, topRow, out);
        }
    }

    /** Messages that have one number of whole words need no sorting. */
    private boolean seatIfAllHave(int words, Object source, int[] offsets, int from, int count) {
        for (int lane = 0; lane < count; lane++) {
            if (length(source, offsets, from + lane) >>> 3 != words) {
                return false;
            }
            seat(lane, source, offsets, from + lane);
        }
        Arrays.fill(tally, count);
        return true;
    }

    private void tallyWords(Object source, int[] offsets, int from, int count) {
        Arrays.fill(tally, 0);
        for (int i = from; i < from + count; i++) {
            int words = length(source, offsets, i) >>> 3;
            if (words <= MAX_WORDS) { // With Math.min instead, C2 spends half a second on this loop.
                tally[words]++;
            }
        }
    }

    /** Turns each tally into its first lane. Returns the top row, unless too few messages would have lanes. */
    private int allotLanes(int maxWords) {
        int topRow = maxWords;
        while (topRow >= 0 && tally[topRow] < MIN_IN_TOP_ROW) {
            topRow--;
        }
        int lane = 0;
        for (int words = topRow; words >= 0; words--) {
            int messages = tally[words];
            tally[words] = lane;
            lane += messages;
        }
        return lane >= MIN_SORTED_LANES ? topRow : NO_ROW;
    }

    private void seat(int lane, Object source, int[] offsets, int message) {
        int offset = offset(source, offsets, message);
        int length = length(source, offsets, message);
        messageInLane[lane] = message;
        wordsEnd[lane] = offset + (length & -8);
        lastWords[lane] = SipKernel.lastWord(array(source, message), offset, length);
    }

    private void hashRows(SipKernel kernel, long[] state, Object source, int topRow, long[] out) {
        int used = tally[0];
        lanes.start(state, used);
        if (topRow % 2 == 1) {
            fillNextRow(source, Long.BYTES * topRow, 0, tally[topRow]);
            lanes.absorb(kernel, nextRow, tally[topRow]);
        }
        for (int words = topRow & -2; words > 0; words -= 2) {
            fillBothRows(source, Long.BYTES * words, tally[words]);
            fillNextRow(source, Long.BYTES * (words - 1), tally[words], tally[words - 1]);
            lanes.absorb(kernel, row, tally[words]);
            lanes.absorb(kernel, nextRow, tally[words - 1]);
        }
        lanes.absorb(kernel, lastWords, used);
        lanes.finish(kernel, row, used);
        for (int lane = 0; lane < used; lane++) {
            out[messageInLane[lane]] = row[lane];
        }
    }

    /** Two at a time, since reaching a message's array costs more than reading a word of it. */
    private void fillBothRows(Object source, int bytesBeforeEnd, int count) {
        for (int lane = 0; lane < count; lane++) {
            byte[] array = array(source, messageInLane[lane]);
            int index = wordsEnd[lane] - bytesBeforeEnd;
            row[lane] = Bytes.getLong(array, index);
            nextRow[lane] = Bytes.getLong(array, index + Long.BYTES);
        }
    }

    private void fillNextRow(Object source, int bytesBeforeEnd, int fromLane, int toLane) {
        for (int lane = fromLane; lane < toLane; lane++) {
            nextRow[lane] = Bytes.getLong(array(source, messageInLane[lane]), wordsEnd[lane] - bytesBeforeEnd);
        }
    }

    // A source is a byte[][], or a byte[] that the offsets divide. As with Bytes, a wrapper might be allocated.

    private static byte[] array(Object source, int message) {
        return source instanceof byte[] data ? data : ((byte[][]) source)[message];
    }

    private static int offset(Object source, int[] offsets, int message) {
        return source instanceof byte[] ? offsets[message] : 0;
    }

    private static int length(Object source, int[] offsets, int message) {
        return source instanceof byte[] ? offsets[message + 1] - offsets[message] : array(source, message).length;
    }
}
