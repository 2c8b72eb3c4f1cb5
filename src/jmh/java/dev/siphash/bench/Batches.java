package dev.siphash.bench;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.PrimitiveIterator;

/** Distinct messages, a thousand to a call of a benchmark, which hands them to the library in one batch or in many. */
final class Batches {
    static final int MESSAGES = 1000;

    /** The same messages in both forms. */
    record Batch(byte[][] messages, byte[] data, int[] offsets) {}

    private Batches() {}

    /**
     * Where short lengths vary there are 32,000 messages, so that the branch predictor cannot learn them.
     *
     * @param size a length; a range of lengths, as {@code 1-64}; or {@code skewed}, for 2 KiB in one message of 50 and
     *     up to 16 bytes in the rest
     * @param count the number of messages in a batch
     */
    static Batch[] of(String size, int count) {
        if (count < 1 || MESSAGES % count != 0) {
            throw new IllegalArgumentException("The count must divide " + MESSAGES);
        }
        String[] range = size.replace("skewed", "1-16").split("-");
        int least = Integer.parseInt(range[0]);
        int most = Integer.parseInt(range[range.length - 1]);
        PrimitiveIterator.OfInt numbers = Inputs.numbers();
        int[] lengths = new int[least < most && most <= 256 ? 32 * MESSAGES : MESSAGES];
        Arrays.setAll(lengths, i -> least + numbers.nextInt() % (most - least + 1));
        if (size.equals("skewed")) {
            for (int run = 0; run < lengths.length; run += 50) {
                lengths[run + numbers.nextInt() % 50] = 2048;
            }
        }

        ByteBuffer bytes = ByteBuffer.wrap(Inputs.bytes(Arrays.stream(lengths).sum()));
        Batch[] batches = new Batch[lengths.length / count];
        Arrays.setAll(batches, i -> take(bytes, Arrays.copyOfRange(lengths, i * count, (i + 1) * count)));
        return batches;
    }

    private static Batch take(ByteBuffer bytes, int[] lengths) {
        int[] offsets = new int[lengths.length + 1];
        for (int i = 0; i < lengths.length; i++) {
            offsets[i + 1] = offsets[i] + lengths[i];
        }
        byte[] data = new byte[offsets[lengths.length]];
        bytes.get(data);
        byte[][] messages = new byte[lengths.length][];
        Arrays.setAll(messages, i -> Arrays.copyOfRange(data, offsets[i], offsets[i + 1]));
        return new Batch(messages, data, offsets);
    }
}
