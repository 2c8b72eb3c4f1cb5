package dev.siphash.auth;

import static dev.siphash.auth.KeyRing.TAG_LENGTH;
import static dev.siphash.auth.TagKeys.ID_LENGTH;
import static dev.siphash.auth.TagKeys.SIPHASH128_2_4;

import dev.siphash.internal.Output;
import dev.siphash.internal.batch.Batch;
import dev.siphash.internal.batch.TagLanes;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes or checks a ring's tags for many messages: in {@link TagLanes} where that pays, and otherwise one by one. The
 * choice depends on lengths and key ids, which are no secret. Each loop has a small method, as in {@link Batch}.
 */
final class RingBatch {
    /** How many of a block's first tags stand for the rest. To read more, and then use no lanes, loses to a loop. */
    private static final int SAMPLES = 8;

    private RingBatch() {}

    static byte[][] tagAll(TagKeys keys, byte[][] messages) {
        Batch.checkNoneIsNull(messages);
        byte[][] tags = new byte[messages.length][];
        if (!Batch.paysFor(messages.length)) {
            tagOneByOne(keys, messages, 0, messages.length, tags);
            return tags;
        }
        TagLanes.forEachBlock(messages, (lanes, from, count) -> {
            if (lanes.seat(SIPHASH128_2_4)) {
                lanes.compute(SIPHASH128_2_4, keys.states[0]);
                tagFromLanes(lanes, keys, messages, from, count, tags);
            } else {
                tagOneByOne(keys, messages, from, count, tags);
            }
        });
        return tags;
    }

    static BitSet verifyAll(TagKeys keys, byte[][] messages, byte[] @Nullable [] tags) {
        if (tags.length != messages.length) {
            throw new IllegalArgumentException(
                    "Each message needs one tag, but there are " + tags.length + " for " + messages.length);
        }
        Batch.checkNoneIsNull(messages);
        BitSet refused = new BitSet();
        if (!Batch.paysFor(messages.length)) {
            verifyOneByOne(keys, messages, tags, 0, messages.length, refused);
            return refused;
        }
        TagLanes.forEachBlock(messages, (lanes, from, count) -> {
            if (fewSeemMalformed(keys, tags, from, count) && lanes.seat(SIPHASH128_2_4)) {
                int[] keyOf = findKeys(keys, tags, from, count);
                lanes.compute(SIPHASH128_2_4, keys.states, keyOf);
                verifyFromLanes(lanes, keyOf, keys, messages, tags, from, refused);
            } else {
                verifyOneByOne(keys, messages, tags, from, count, refused);
            }
        });
        return refused;
    }

    private static void tagOneByOne(TagKeys keys, byte[][] messages, int from, int count, byte[][] tags) {
        for (int i = from; i < from + count; i++) {
            tags[i] = tagAlone(keys, messages[i]);
        }
    }

    private static void tagFromLanes(
            TagLanes lanes, TagKeys keys, byte[][] messages, int from, int count, byte[][] tags) {
        for (int i = 0; i < count; i++) {
            if (lanes.hasLane(i)) {
                byte[] tag = new byte[TAG_LENGTH];
                keys.writeId(tag, 0);
                Output.WRITE.accept(lanes.firstWord(i), tag, ID_LENGTH);
                Output.WRITE.accept(lanes.secondWord(i), tag, ID_LENGTH + Long.BYTES);
                tags[from + i] = tag;
            } else {
                tags[from + i] = tagAlone(keys, messages[from + i]);
            }
        }
    }

    private static byte[] tagAlone(TagKeys keys, byte[] message) {
        byte[] tag = new byte[TAG_LENGTH];
        keys.writeTag(message, 0, message.length, tag, 0);
        return tag;
    }

    /**
     * A malformed tag wastes a lane, where a loop would hash nothing. Tags that mislead this take about as long as
     * honest ones.
     */
    private static boolean fewSeemMalformed(TagKeys keys, byte[] @Nullable [] tags, int from, int count) {
        int malformed = 0;
        for (int i = 0; i < Math.min(count, SAMPLES); i++) {
            if (findKey(keys, tags[from + i]) < 0) {
                malformed++;
            }
        }
        return malformed <= 1;
    }

    private static int[] findKeys(TagKeys keys, byte[] @Nullable [] tags, int from, int count) {
        int[] keyOf = new int[count];
        for (int i = 0; i < count; i++) {
            keyOf[i] = findKey(keys, tags[from + i]);
        }
        return keyOf;
    }

    /** The index of a tag's key, or -1 if the tag is malformed. */
    private static int findKey(TagKeys keys, byte @Nullable [] tag) {
        return tag != null && tag.length == TAG_LENGTH ? keys.indexOf(tag, 0) : -1;
    }

    private static void verifyOneByOne(
            TagKeys keys, byte[][] messages, byte[] @Nullable [] tags, int from, int count, BitSet refused) {
        for (int i = from; i < from + count; i++) {
            if (!verifyAlone(keys, messages[i], tags[i])) {
                refused.set(i);
            }
        }
    }

    private static void verifyFromLanes(
            TagLanes lanes,
            int[] keyOf,
            TagKeys keys,
            byte[][] messages,
            byte[] @Nullable [] tags,
            int from,
            BitSet refused) {
        for (int i = 0; i < keyOf.length; i++) {
            byte[] tag = tags[from + i];
            boolean right;
            if (tag != null && keyOf[i] >= 0 && lanes.hasLane(i)) {
                long difference = Output.COMPARE.accept(lanes.firstWord(i), tag, ID_LENGTH)
                        | Output.COMPARE.accept(lanes.secondWord(i), tag, ID_LENGTH + Long.BYTES);
                right = difference == 0;
            } else {
                right = verifyAlone(keys, messages[from + i], tag);
            }
            if (!right) {
                refused.set(from + i);
            }
        }
    }

    private static boolean verifyAlone(TagKeys keys, byte[] message, byte @Nullable [] tag) {
        // Read even for a malformed tag, since the processor fetches messages ahead only while none is skipped.
        int length = message.length;
        return tag != null && tag.length == TAG_LENGTH && keys.check(message, 0, length, tag, 0, ID_LENGTH) == null;
    }
}
