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
    private static final int MIN_LANES = 32;

    /** The fewest messages for which the top row is worth its loops. */
    private static final int MIN_IN_TOP_ROW = 8;

    /** A message with this many whole words is long: its rows would not stay in the L1 cache. */
    private static final int ROWS = 17;

    private static final int[] NO_OFFSETS = {};
    private static final ScratchPool<Batch> POOL = new ScratchPool<>(Batch::new);

    private final Lanes lanes = new Lanes();
    private final long[][] rows = new long[ROWS][0];

    /** For each number of whole words, how many messages have it, and later where their lanes end. */
    private final int[] tally = new int[ROWS + 1];

    private final int[] messageInLane = new int[Lanes.MAX];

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
        for (long[] row : rows) {
            Arrays.fill(row, 0);
        }
    }

    private static boolean paysFor(int messages) {
        return messages >= MIN_LANES && VectorPlatform.VECTORISES_LOOPS;
    }

    private void hashLongs(SipKernel kernel, long[] state, long[] in, long[] out, int from, int count) {
        long[] row = row(0);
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
        Arrays.fill(tally, 0);
        for (int i = from; i < from + count; i++) {
            tally[Math.min(length(source, offsets, i) >>> 3, ROWS)]++;
        }
        int topRow = allotLanes();
        for (int i = from; i < from + count; i++) {
            int length = length(source, offsets, i);
            if (length >>> 3 <= topRow) {
                messageInLane[tally[length >>> 3]++] = i;
            } else {
                out[i] = kernel.hash(state, array(source, i), offset(source, offsets, i), length);
            }
        }
        if (topRow >= 0) {
            fillRows(source, offsets);
            hashRows(kernel, state, topRow, out);
        }
    }

    /** Turns each tally into its first lane. Returns the top row, or -1 if too few messages would have lanes. */
    private int allotLanes() {
        int topRow = ROWS - 1;
        while (topRow >= 0 && tally[topRow] < MIN_IN_TOP_ROW) {
            topRow--;
        }
        int lane = 0;
        for (int words = topRow; words >= 0; words--) {
            int messages = tally[words];
            tally[words] = lane;
            lane += messages;
            row(words);
        }
        return lane >= MIN_LANES ? topRow : -1;
    }

    private void fillRows(Object source, int[] offsets) {
        for (int lane = 0, used = tally[0]; lane < used; lane++) {
            int message = messageInLane[lane];
            byte[] array = array(source, message);
            int offset = offset(source, offsets, message);
            int length = length(source, offsets, message);
            rows[0][lane] = SipKernel.lastWord(array, offset, length);
            for (int row = length >>> 3; row > 0; row--, offset += Long.BYTES) {
                rows[row][lane] = Bytes.getLong(array, offset);
            }
        }
    }

    private void hashRows(SipKernel kernel, long[] state, int topRow, long[] out) {
        int used = tally[0];
        lanes.start(state, used);
        for (int row = topRow; row >= 0; row--) {
            lanes.absorb(kernel, rows[row], tally[row]);
        }
        long[] hashes = rows[0];
        lanes.finish(kernel, hashes, used);
        for (int lane = 0; lane < used; lane++) {
            out[messageInLane[lane]] = hashes[lane];
        }
    }

    private long[] row(int index) {
        if (rows[index].length == 0) {
            rows[index] = new long[Lanes.MAX];
        }
        return rows[index];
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
