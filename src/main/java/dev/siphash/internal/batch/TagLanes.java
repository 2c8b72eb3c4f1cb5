package dev.siphash.internal.batch;

import dev.siphash.internal.Scratch;
import dev.siphash.internal.ScratchPool;
import dev.siphash.internal.sip.Lanes;
import dev.siphash.internal.sip.SipKernel;
import java.util.Arrays;

/**
 * Whole 128-bit tags for a block of messages, each of which may have its own key. A {@link Job} calls {@link #seat},
 * and if that agrees, {@code compute}, and then takes the words of each message that {@link #hasLane}. It deals with
 * the other messages itself. Messages are numbered from 0 in their block.
 *
 * <p>The right tag of a forged message is a forgery, so this is erased after every batch, even where it is one thread's
 * own.
 */
public final class TagLanes extends Scratch {
    /** What to do with each block of a batch. */
    @FunctionalInterface
    public interface Job {
        void run(TagLanes lanes, int from, int count);
    }

    private static final ScratchPool<TagLanes> POOL = new ScratchPool<>(TagLanes::new);

    /** Made just before the lanes, as in {@link Batch}. */
    private final long[][] rows = Batch.newRows();

    private final Lanes lanes = new Lanes();
    private final Seating seating = new Seating();
    private final ArraysBlock block = new ArraysBlock(rows);

    /** The messages have been read by the time that their tags need room. */
    private final long[] firstWords = rows[0];

    private final long[] secondWords = rows[1];

    /** How many lanes have been used since they were last erased. */
    private int used;

    private TagLanes() {}

    /** Runs a job on each block of the messages in turn. */
    public static void forEachBlock(byte[][] messages, Job job) {
        try (TagLanes lanes = POOL.borrow()) {
            Block block = lanes.block.of(messages);
            try {
                for (block.from = 0; block.from < messages.length; block.from += block.count) {
                    block.count = Math.min(messages.length - block.from, Lanes.MAX);
                    job.run(lanes, block.from, block.count);
                }
            } finally {
                lanes.erase();
            }
        }
    }

    /** Returns whether lanes would pay for this block. */
    public boolean seat(SipKernel kernel) {
        return Batch.paysFor(block.count) && seating.arrange(block, kernel.c);
    }

    /** Computes the tags under one key. */
    public void compute(SipKernel kernel, long[] state) {
        begin();
        for (int row = seating.topRow(); row >= 0; row--) {
            lanes.absorb(kernel, state, block.readRow(seating, row), seating.lanesIn(row));
        }
        finish(kernel);
    }

    /** Computes the tags, where {@code keyOf} has each message's index in {@code states}, or -1 if any will do. */
    public void compute(SipKernel kernel, long[][] states, int[] keyOf) {
        int soleKey = soleKey(keyOf);
        if (soleKey >= 0) {
            compute(kernel, states[soleKey]);
            return;
        }
        begin();
        setStates(states, keyOf);
        for (int row = seating.topRow(); row >= 0; row--) {
            lanes.absorbUnderOwnKeys(kernel, block.readRow(seating, row), seating.lanesIn(row));
        }
        finish(kernel);
    }

    public boolean hasLane(int message) {
        return seating.laneOf(message) < seating.lanesIn(0);
    }

    /** The first eight bytes of a message's tag, for an {@link dev.siphash.internal.Output}. */
    public long firstWord(int message) {
        return firstWords[seating.laneOf(message)];
    }

    /** The last eight. One method that wrote or compared both is not always inlined on JDK 25. */
    public long secondWord(int message) {
        return secondWords[seating.laneOf(message)];
    }

    @Override
    protected void erase() {
        block.release();
        lanes.erase(used);
        for (long[] row : rows) {
            Arrays.fill(row, 0, used, 0);
        }
        used = 0;
    }

    private void begin() {
        used = Math.max(used, block.count);
        lanes.reset();
    }

    /** The one key that does for every message, or -1. */
    private static int soleKey(int[] keyOf) {
        int sole = -1;
        for (int key : keyOf) {
            if (key != sole && key >= 0) {
                if (sole >= 0) {
                    return -1;
                }
                sole = key;
            }
        }
        return sole;
    }

    private void setStates(long[][] states, int[] keyOf) {
        for (int message = 0; message < keyOf.length; message++) {
            int key = keyOf[message];
            lanes.setState(seating.laneOf(message), states[key < 0 ? 0 : key]);
        }
    }

    private void finish(SipKernel kernel) {
        lanes.finish(kernel, firstWords);
        lanes.finishSecondWord(kernel, secondWords);
    }
}
