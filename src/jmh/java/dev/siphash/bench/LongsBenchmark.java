package dev.siphash.bench;

import dev.siphash.SipHashKey;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** SipHash-2-4 of each long in an array. Times are for the whole array. */
public class LongsBenchmark extends Timed {
    @Param({"1024", "3"})
    public int count;

    private final SipHashKey key = Inputs.sipKey();
    private long[] in;
    private long[] out;

    @Setup
    public void setUp() {
        in = new SplittableRandom(1).longs(count).toArray();
        out = new long[count];
    }

    @TearDown
    public void check() {
        Inputs.requireEqual(Arrays.stream(in).map(key::hashLong).toArray(), out);
    }

    @Benchmark
    public long[] loop() {
        for (int i = 0; i < in.length; i++) {
            out[i] = key.hashLong(in[i]);
        }
        return out;
    }

    @Benchmark
    public long[] hashLongs() {
        key.hashLongs(in, out);
        return out;
    }
}
