package dev.siphash.internal.batch;

import dev.siphash.internal.sip.Lanes;
import java.util.Arrays;

/**
 * Which message of a block has which lane.
 *
 * <p>Messages are seated in order of falling length, and are lined up at their ends: row 0 has every message's last
 * word, row 1 the word before it of those that have one, and so on. Each row then fills the first so many lanes.
 * Messages that are long, or longer than nearly all the rest, take the seats after the last lane in use.
 */
final class Seating {
    /**
     * Where lanes stop paying, as measured. They gain most on the final rounds, and little on each word.
     *
     * @param words the most whole words that a message in a lane has
     * @param lanesForEachWord how many lanes it takes to pay for one more row's loops
     * @param unseated the most messages of a block that go without a lane. Lanes read a block before they hash it, and
     *     with many long messages in between, that is a wait for memory.
     */
    private record Limits(int words, int lanesForEachWord, int unseated) {}

    private static final int MAX_WORDS = 16;
    private static final Limits LIMITS = new Limits(MAX_WORDS, 8, 32);

    /** With one round for a word, reading the word costs most of what lanes save on it. */
    private static final Limits ONE_ROUND_LIMITS = new Limits(8, 16, 16);

    /** The fewest messages for which the top row is worth its loops. */
    private static final int MIN_IN_TOP_ROW = 8;

    /** For each number of whole words, how many messages have it, and later where their lanes end. */
    private final int[] tally = new int[MAX_WORDS + 1];

    private final int[] wordsOf = new int[Lanes.MAX];
    private final int[] sortedMessages = new int[Lanes.MAX];
    private final int[] sortedLanes = new int[Lanes.MAX];
    private boolean inOrder;
    private int topRow;

    /** Returns whether lanes would pay. Where they would not, nothing else may be asked. */
    boolean arrange(Block block, int roundsForEachWord) {
        Limits limits = roundsForEachWord == 1 ? ONE_ROUND_LIMITS : LIMITS;
        topRow = block.length(0) >>> 3;
        if (topRow > limits.words || topRow * limits.lanesForEachWord > block.count) {
            return false; // Where one is long, many are likely to be, and a tally would be wasted.
        }
        inOrder = allHave(topRow, block);
        if (inOrder) {
            Arrays.fill(tally, block.count);
            return true;
        }
        if (block.count < Lanes.MAX) {
            return false; // Only a full block repays sorting.
        }
        countWords(block);
        tallyWords();
        if (Lanes.MAX - allotLanes(limits.words) > limits.unseated) {
            return false;
        }
        sort();
        return true;
    }

    /** Whether each message has the lane of its own number. */
    boolean inOrder() {
        return inOrder;
    }

    int topRow() {
        return topRow;
    }

    int lanesIn(int row) {
        return row > topRow ? 0 : tally[row];
    }

    int messageIn(int lane) {
        return inOrder ? lane : sortedMessages[lane];
    }

    int laneOf(int message) {
        return inOrder ? message : sortedLanes[message];
    }

    private static boolean allHave(int words, Block block) {
        for (int message = 0; message < block.count; message++) {
            if (block.length(message) >>> 3 != words) {
                return false;
            }
        }
        return true;
    }

    /** Apart from the tally, so that the processor can wait for many messages' arrays at once. */
    private void countWords(Block block) {
        for (int message = 0; message < Lanes.MAX; message++) {
            wordsOf[message] = block.length(message) >>> 3;
        }
    }

    private void tallyWords() {
        Arrays.fill(tally, 0);
        for (int message = 0; message < Lanes.MAX; message++) {
            int words = wordsOf[message];
            if (words <= MAX_WORDS) { // With Math.min instead, C2 spends half a second on this loop.
                tally[words]++;
            }
        }
    }

    /** Chooses the top row, turns each tally into its first lane, and returns how many lanes that uses. */
    private int allotLanes(int maxWords) {
        topRow = maxWords;
        while (topRow >= 0 && tally[topRow] < MIN_IN_TOP_ROW) {
            topRow--;
        }
        int lane = 0;
        for (int words = topRow; words >= 0; words--) {
            int messages = tally[words];
            tally[words] = lane;
            lane += messages;
        }
        return lane;
    }

    private void sort() {
        int spareSeat = Lanes.MAX;
        for (int message = 0; message < Lanes.MAX; message++) {
            int words = wordsOf[message];
            int lane = words <= topRow ? tally[words]++ : --spareSeat;
            sortedMessages[lane] = message;
            sortedLanes[message] = lane;
        }
    }
}
