package dev.siphash.auth;

import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.MacChannel.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which sequence numbers have been taken (RFC 4303, section 3.4.3). As in RFC 6479, the bits lie in a ring of
 * blocks that is larger than the window, so advancing clears whole blocks and shifts nothing.
 */
final class ReplayWindow {
    private static final int SIZE = 1024;

    /** The window touches up to 17 blocks of 64 numbers. This is the next power of two. */
    private static final int BLOCKS = 32;

    /** Null when frames must come in order, since every number up to the highest has then been taken. */
    private final long @Nullable [] taken;

    private long highest;

    /** In order, only {@code first} can come first. */
    ReplayWindow(Delivery delivery, long first) {
        this.taken = delivery == Delivery.ANY_ORDER ? new long[BLOCKS] : null;
        this.highest = first - 1;
    }

    /** Takes the number of a frame whose tag was right, and returns null; or refuses it, and changes nothing. */
    @Nullable
    Reason take(long number) {
        if (number < 0) { // No sender counts this far.
            return Reason.OUT_OF_ORDER;
        }
        return taken == null ? takeNext(number) : takeOnce(taken, number);
    }

    private @Nullable Reason takeNext(long number) {
        if (number - 1 == highest) {
            highest = number;
            return null;
        }
        return number <= highest ? Reason.REPLAYED : Reason.OUT_OF_ORDER;
    }

    private @Nullable Reason takeOnce(long[] blocks, long number) {
        if (number <= highest - SIZE) {
            return Reason.OUT_OF_ORDER;
        }
        long block = blockOf(number);
        long newBlocks = Math.min(block - blockOf(highest), BLOCKS);
        for (int i = 0; i < newBlocks; i++) {
            blocks[slotOf(block - i)] = 0;
        }
        long bit = 1L << number; // A shift takes its distance mod 64.
        if ((blocks[slotOf(block)] & bit) != 0) { // Never so for a new highest, whose bit has been cleared.
            return Reason.REPLAYED;
        }
        blocks[slotOf(block)] |= bit;
        highest = Math.max(highest, number);
        return null;
    }

    private static long blockOf(long number) {
        return number >> 6;
    }

    private static int slotOf(long block) {
        return (int) block & (BLOCKS - 1);
    }
}
