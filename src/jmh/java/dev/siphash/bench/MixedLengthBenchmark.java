package dev.siphash.bench;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Lengths in a random order that is too long for the branch predictor to learn. */
@State(Scope.Thread)
public class MixedLengthBenchmark extends SipHashPeers {
    @Param({"16", "64"})
    public int maxSize;

    private final byte[][] messages = new byte[1 << 17][];
    private int next;

    @Setup
    public void setUp() {
        byte[][] byLength =
                IntStream.rangeClosed(0, maxSize).mapToObj(Inputs::bytes).toArray(byte[][]::new);
        SplittableRandom random = new SplittableRandom(1);
        Arrays.setAll(messages, i -> byLength[random.nextInt(byLength.length)]);
    }

    @Override
    byte[] message() {
        return messages[next++ & (messages.length - 1)];
    }
}
