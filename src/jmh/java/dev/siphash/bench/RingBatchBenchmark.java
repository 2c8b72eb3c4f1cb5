package dev.siphash.bench;

import dev.siphash.auth.KeyRing;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A ring's tags for each message in a batch, made and checked with no JVM flag. Times are for the whole batch. */
@State(Scope.Thread)
@Warmup(iterations = 20)
public class RingBatchBenchmark {
    /**
     * See {@link BatchBenchmark#lengths}. The last three shapes have messages of 43 bytes, and only verifying sees
     * their tags: those of "mixed-ids" are under three secrets, and the others have tags that were cut short.
     */
    @Param({"43", "tiny", "1-64", "skewed", "long", "mixed-ids", "some-cut", "most-cut"})
    public String batch;

    private final KeyRing ring =
            KeyRing.of(1, Inputs.bytes(32)).with(2, Inputs.bytes(33)).with(3, Inputs.bytes(34));

    private Tagged[] batches;
    private int next;

    private record Tagged(byte[][] messages, byte[][] tags) {}

    /** Where lengths or tags vary, 64 batches take turns, so that the branch predictor cannot learn them. */
    @Setup
    public void setUp() {
        SplittableRandom random = new SplittableRandom(1);
        batches = new Tagged[batch.matches("1-64|skewed|mixed-ids|.*-cut") ? 64 : 1];
        for (int i = 0; i < batches.length; i++) {
            byte[][] messages = BatchBenchmark.lengths(batch.replaceAll("mixed-ids|.*-cut", "43"), 43, random)
                    .mapToObj(Inputs::bytes)
                    .toArray(byte[][]::new);
            byte[][] tags = tags(messages, random);
            Inputs.requireEqual(cutShort(tags, random), ring.verifyAll(messages, tags));
            batches[i] = new Tagged(messages, tags);
        }
    }

    private byte[][] tags(byte[][] messages, SplittableRandom random) {
        KeyRing[] senders = batch.equals("mixed-ids")
                ? new KeyRing[] {ring, ring.withCurrent(2), ring.withCurrent(3)}
                : new KeyRing[] {ring};
        return Arrays.stream(messages)
                .map(message -> senders[random.nextInt(senders.length)].tag(message))
                .toArray(byte[][]::new);
    }

    /** Returns which tags it cut. */
    private BitSet cutShort(byte[][] tags, SplittableRandom random) {
        int inSix = Map.of("some-cut", 1, "most-cut", 4).getOrDefault(batch, 0);
        BitSet cut = new BitSet();
        for (int i = 0; i < tags.length; i++) {
            if (random.nextInt(6) < inSix) {
                tags[i] = Arrays.copyOf(tags[i], 8);
                cut.set(i);
            }
        }
        return cut;
    }

    private Tagged next() {
        return batches[next++ & (batches.length - 1)];
    }

    @Benchmark
    @Label(value = "a loop of tag", row = 5)
    public byte[][] tagLoop() {
        byte[][] messages = next().messages;
        byte[][] tags = new byte[messages.length][];
        for (int i = 0; i < messages.length; i++) {
            tags[i] = ring.tag(messages[i]);
        }
        return tags;
    }

    @Benchmark
    @Label(value = "KeyRing.tagAll", row = 6, versus = "tagLoop")
    public byte[][] tagAll() {
        return ring.tagAll(next().messages);
    }

    @Benchmark
    @Label(value = "a loop of verify", row = 7)
    public BitSet verifyLoop() {
        Tagged tagged = next();
        BitSet refused = new BitSet();
        for (int i = 0; i < tagged.messages.length; i++) {
            if (!ring.verify(tagged.messages[i], tagged.tags[i])) {
                refused.set(i);
            }
        }
        return refused;
    }

    @Benchmark
    @Label(value = "KeyRing.verifyAll", row = 8, versus = "verifyLoop")
    public BitSet verifyAll() {
        Tagged tagged = next();
        return ring.verifyAll(tagged.messages, tagged.tags);
    }
}
