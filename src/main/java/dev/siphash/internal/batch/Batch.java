package dev.siphash.internal.batch;

import dev.siphash.internal.gate.LoopVectors;
import dev.siphash.internal.sip.SipKernel;

/**
 * Hashes many messages under one SipHash key: in a {@link BlockHasher} where that pays, and otherwise one by one.
 * Arguments have been checked.
 */
public final class Batch {
    /** With fewer lanes than this, entering the loops costs more than vectors save. */
    private static final int MIN_LANES = 48;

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
        return messages >= MIN_LANES && LoopVectors.AVAILABLE;
    }

    public static void hashLongs(SipKernel kernel, long[] state, long[] in, long[] out) {
        if (paysFor(in.length)) {
            BlockHasher.hashLongs(kernel, state, in, out);
            return;
        }
        for (int i = 0; i < in.length; i++) {
            out[i] = kernel.hashShort(state, in[i], 0, Long.BYTES);
        }
    }

    public static void hashArrays(SipKernel kernel, long[] state, byte[][] messages, long[] out) {
        int done = paysFor(messages.length) ? hashBlocks(kernel, state, BlockHasher.over(messages), out) : 0;
        for (int i = done; i < messages.length; i++) {
            out[i] = kernel.hash(state, messages[i], 0, messages[i].length);
        }
    }

    public static void hashParts(SipKernel kernel, long[] state, byte[] data, int[] offsets, long[] out) {
        int count = offsets.length - 1;
        int done = paysFor(count) ? hashBlocks(kernel, state, BlockHasher.over(data, offsets), out) : 0;
        for (int i = done; i < count; i++) {
            out[i] = kernel.hash(state, data, offsets[i], offsets[i + 1] - offsets[i]);
        }
    }

    /** Returns how many messages it hashed. */
    private static int hashBlocks(SipKernel kernel, long[] state, BlockHasher blocks, long[] out) {
        try {
            while (blocks.next() && blocks.seat()) {
                blocks.absorb(kernel, state);
                System.arraycopy(blocks.firstWords(kernel), 0, out, blocks.from(), blocks.count());
            }
            return blocks.from();
        } finally {
            blocks.release();
        }
    }
}
