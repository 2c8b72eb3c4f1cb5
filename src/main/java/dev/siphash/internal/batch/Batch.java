package dev.siphash.internal.batch;

import dev.siphash.internal.Scratch;
import dev.siphash.internal.ScratchPool;
import dev.siphash.internal.gate.VectorPlatform;
import dev.siphash.internal.sip.Lanes;
import dev.siphash.internal.sip.SipKernel;
import java.util.Arrays;

/**
 * Hashes many messages under one SipHash key, a {@link Block} at a time, in {@link Lanes}. Arguments have been checked.
 *
 * <p>Each loop over a block's messages has a small method to itself, here and in the helpers. C2 then compiles those
 * first and one by one, where a loop in a caller would have it inline the whole job, which takes it seconds.
 */
public final class Batch extends Scratch {
    /** With fewer lanes than this, entering the loops costs more than vectors save. */
    private static final int MIN_LANES = 48;

    private static final ScratchPool<Batch> POOL = new ScratchPool<>(Batch::new);

    /** Made just before the lanes, so that its rows and theirs are aligned alike. */
    private final long[][] rows = newRows();

    private final Lanes lanes = new Lanes();
    private final Seating seating = new Seating();
    private final ArraysBlock arrays = new ArraysBlock(rows);
    private final PackedBlock packed = new PackedBlock(rows);

    private Batch() {}

    public static void checkNoneIsNull(byte[][] messages) {
        for (int i = 0; i < messages.length; i++) {
            if (messages[i] == null) {
                throw new NullPointerException("Message " + i + " is null");
            }
        }
    }

    /** Whether so many messages may be worth lanes. Their lengths have a say too. */
    public static boolean paysFor(int messages) {
        return messages >= MIN_LANES && VectorPlatform.VECTORISES_LOOPS;
    }

    public static void hashLongs(SipKernel kernel, long[] state, long[] in, long[] out) {
        int done = 0;
        if (paysFor(in.length)) {
            try (Batch batch = POOL.borrow()) {
                done = batch.hashLongsInLanes(kernel, state, in, out);
            }
        }
        for (int i = done; i < in.length; i++) {
            out[i] = kernel.hashShort(state, in[i], 0, Long.BYTES);
        }
    }

    public static void hashArrays(SipKernel kernel, long[] state, byte[][] messages, long[] out) {
        int done = 0;
        if (paysFor(messages.length)) {
            try (Batch batch = POOL.borrow()) {
                done = batch.hashBlocks(kernel, state, batch.arrays.of(messages), messages.length, out);
            }
        }
        for (int i = done; i < messages.length; i++) {
            out[i] = kernel.hash(state, messages[i], 0, messages[i].length);
        }
    }

    public static void hashParts(SipKernel kernel, long[] state, byte[] data, int[] offsets, long[] out) {
        int count = offsets.length - 1;
        int done = 0;
        if (paysFor(count)) {
            try (Batch batch = POOL.borrow()) {
                done = batch.hashBlocks(kernel, state, batch.packed.of(data, offsets), count, out);
            }
        }
        for (int i = done; i < count; i++) {
            out[i] = kernel.hash(state, data, offsets[i], offsets[i + 1] - offsets[i]);
        }
    }

    @Override
    protected void erase() {
        lanes.erase(Lanes.MAX);
        for (long[] row : rows) {
            Arrays.fill(row, 0);
        }
    }

    static long[][] newRows() {
        long[][] rows = new long[ArraysBlock.ROWS_AT_ONCE][];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = Lanes.newRow();
        }
        return rows;
    }

    /** Returns how many it hashed. */
    private int hashLongsInLanes(SipKernel kernel, long[] state, long[] in, long[] out) {
        long[] row = rows[0];
        long[] lastWords = rows[1];
        Arrays.fill(lastWords, 0, Math.min(in.length, Lanes.MAX), SipKernel.withLength(0, Long.BYTES));
        int done = 0;
        while (in.length - done >= MIN_LANES) {
            int count = Math.min(in.length - done, Lanes.MAX);
            System.arraycopy(in, done, row, 0, count);
            lanes.reset();
            lanes.absorb(kernel, state, row, count);
            lanes.absorb(kernel, state, lastWords, count);
            lanes.finish(kernel, row);
            System.arraycopy(row, 0, out, done, count);
            done += count;
        }
        return done;
    }

    /** Returns how many messages it hashed. */
    private int hashBlocks(SipKernel kernel, long[] state, Block block, int total, long[] out) {
        try {
            for (block.from = 0; total - block.from >= MIN_LANES; block.from += block.count) {
                block.count = Math.min(total - block.from, Lanes.MAX);
                if (seating.arrange(block, kernel.c)) {
                    hashSeated(kernel, state, block, out);
                } else {
                    hashOneByOne(kernel, state, block, out);
                }
            }
            return block.from;
        } finally {
            block.release();
        }
    }

    private void hashSeated(SipKernel kernel, long[] state, Block block, long[] out) {
        lanes.reset();
        for (int row = seating.topRow(); row >= 0; row--) {
            lanes.absorb(kernel, state, block.readRow(seating, row), seating.lanesIn(row));
        }
        long[] hashes = rows[0];
        lanes.finish(kernel, hashes);
        if (seating.inOrder()) {
            System.arraycopy(hashes, 0, out, block.from, block.count);
        } else {
            hashThoseWithoutLanes(kernel, state, block, hashes);
            unsort(hashes, block, out);
        }
    }

    private void hashThoseWithoutLanes(SipKernel kernel, long[] state, Block block, long[] hashes) {
        for (int seat = seating.lanesIn(0); seat < block.count; seat++) {
            hashes[seat] = block.hashAlone(kernel, state, seating.messageIn(seat));
        }
    }

    private void unsort(long[] hashes, Block block, long[] out) {
        for (int message = 0; message < block.count; message++) {
            out[block.from + message] = hashes[seating.laneOf(message)];
        }
    }

    private static void hashOneByOne(SipKernel kernel, long[] state, Block block, long[] out) {
        for (int message = 0; message < block.count; message++) {
            out[block.from + message] = block.hashAlone(kernel, state, message);
        }
    }
}
