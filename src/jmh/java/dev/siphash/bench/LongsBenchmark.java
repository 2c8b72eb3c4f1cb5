package dev.siphash.bench;

import com.google.common.hash.HashFunction;
import dev.siphash.SipHashKey;
import dev.siphash.internal.sip.SipLongs;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** SipHash-2-4 of each of 1,024 longs. Times are for one long. */
@State(Scope.Thread)
public class LongsBenchmark {
    private static final int COUNT = 1024;

    private final SipHashKey key = Inputs.sipKey();
    private final HashFunction guava = Inputs.guava();
    private final long[] in = new SplittableRandom(1).longs(COUNT).toArray();
    private final long[] out = new long[COUNT];

    @Setup
    public void setUp() {
        VectorBenchmark.awaitVectors(SipLongs.GATE);
    }

    @Benchmark
    @OperationsPerInvocation(COUNT)
    @Label(value = "hashLong loop", computes = "SipHash-2-4")
    public long[] loop() {
        for (int i = 0; i < COUNT; i++) {
            out[i] = key.hashLong(in[i]);
        }
        return out;
    }

    @Benchmark
    @OperationsPerInvocation(COUNT)
    @Label(value = "hashLongs, scalar", computes = "SipHash-2-4")
    public long[] scalar() {
        key.hashLongs(in, out);
        return out;
    }

    @Benchmark
    @OperationsPerInvocation(COUNT)
    @Fork(jvmArgsAppend = VectorBenchmark.FLAG)
    @Label(value = "hashLongs, vector", computes = "SipHash-2-4")
    public long[] vector() {
        return scalar();
    }

    @Benchmark
    @OperationsPerInvocation(COUNT)
    @Label(value = "Guava hashLong loop", computes = "SipHash-2-4")
    public long[] guava() {
        for (int i = 0; i < COUNT; i++) {
            out[i] = guava.hashLong(in[i]).asLong();
        }
        return out;
    }
}
