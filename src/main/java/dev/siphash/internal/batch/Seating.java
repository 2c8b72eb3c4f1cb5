package dev.siphash.internal.batch;

import dev.siphash.internal.sip.Lanes;
import java.util.Arrays;

/** Which message of a block has which lane. They are seated in order of falling length, counted in whole words. */
final class Seating {
    /** Shorter messages are sorted by counting. Longer ones are worth an insertion each. */
    private static final int LONG_WORDS = 256;

    private final int[] wordsOf = new int[Lanes.MAX];
    private final int[] sorted = new int[Lanes.MAX];

    /** For each number of words: how many messages have it, then their next lane, and last where their lanes end. */
    private final int[] tally = new int[LONG_WORDS + 1];

    private int count;
    private boolean inOrder;

    /** Seats a block's messages in their own order, and returns whether that is right, as it is if they are alike. */
    boolean seatInOrder(Block block) {
        count = block.count;
        wordsOf[0] = block.words(0);
        inOrder = allHave(wordsOf[0], block);
        return inOrder;
    }

    void sort(Block block) {
        countWords(block);
        int longMessages = allotLanes(tallyWords());
        place();
        insertAmong(longMessages);
    }

    /** Whether each message has the lane of its own number. */
    boolean inOrder() {
        return inOrder;
    }

    int messageIn(int lane) {
        return inOrder ? lane : sorted[lane];
    }

    int wordsIn(int lane) {
        return wordsOf[inOrder ? 0 : sorted[lane]];
    }

    /** How many lanes have at least so many words, given that the first {@code known} do. */
    int lanesWith(int words, int known) {
        if (wordsIn(count - 1) >= words) {
            return count;
        }
        if (!inOrder && words <= LONG_WORDS) {
            return tally[words];
        }
        int lane = known;
        while (wordsIn(lane) >= words) {
            lane++;
        }
        return lane;
    }

    private static boolean allHave(int words, Block block) {
        for (int message = 0; message < block.count; message++) {
            if (block.words(message) != words) {
                return false;
            }
        }
        return true;
    }

    /** Apart from the tally, so that the processor can wait for many messages' arrays at once. */
    private void countWords(Block block) {
        for (int message = 0; message < count; message++) {
            wordsOf[message] = block.words(message);
        }
    }

    /** Returns a number that no tally in use is above. */
    private int tallyWords() {
        Arrays.fill(tally, 0);
        int bound = 0;
        for (int message = 0; message < count; message++) {
            int words = capped(wordsOf[message]);
            tally[words]++;
            bound |= words;
        }
        return capped(bound);
    }

    /** Turns each tally into its first lane, and returns how many messages are long. */
    private int allotLanes(int mostWords) {
        int longMessages = tally[LONG_WORDS];
        for (int words = mostWords, lane = 0; words >= 0; words--) {
            int messages = tally[words];
            tally[words] = lane;
            lane += messages;
        }
        return longMessages;
    }

    private void place() {
        for (int message = 0; message < count; message++) {
            sorted[tally[capped(wordsOf[message])]++] = message;
        }
    }

    private void insertAmong(int lanes) {
        for (int next = 1; next < lanes; next++) {
            int message = sorted[next];
            int lane = next;
            for (; lane > 0 && wordsOf[sorted[lane - 1]] < wordsOf[message]; lane--) {
                sorted[lane] = sorted[lane - 1];
            }
            sorted[lane] = message;
        }
    }

    /** With Math.min instead, C2 spends half a second on a loop that calls this. */
    private static int capped(int words) {
        return words < LONG_WORDS ? words : LONG_WORDS;
    }
}
