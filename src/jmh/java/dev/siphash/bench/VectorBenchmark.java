package dev.siphash.bench;

import dev.siphash.HighwayHashKey;
import dev.siphash.Simd;
import dev.siphash.SipTreeHashKey;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** The other families on their vector kernels, once the library has warmed them up. */
@Fork(jvmArgsAppend = "--add-modules=jdk.incubator.vector")
public class VectorBenchmark extends Timed {
    @Param({"32", "16384"})
    public int size;

    private final HighwayHashKey highway = HighwayHashKey.of(Inputs.bytes(32));
    private final SipTreeHashKey tree24 = SipTreeHashKey.of(Inputs.bytes(32));
    private final SipTreeHashKey tree13 = tree24.withRounds(1, 3);
    private byte[] message;

    @Setup
    public void setUp() {
        message = Inputs.bytes(size);
    }

    /** Fails rather than let a scalar time be reported as a vector one. */
    @Setup
    public void awaitVectors(BenchmarkParams params) {
        String name = params.getBenchmark();
        String function = name.endsWith("24") ? "SipTreeHash-2-4" : name.endsWith("13") ? "SipTreeHash-1-3" : "Highway";
        String status = Simd.status();
        if (!status.split("scalar", -1)[0].contains(function)) {
            throw new IllegalStateException("No vector path to measure for " + function + ": " + status);
        }
    }

    @Benchmark
    public long tree24() {
        return tree24.hash(message);
    }

    @Benchmark
    public long tree13() {
        return tree13.hash(message);
    }

    @Benchmark
    public long highway() {
        return highway.hash(message);
    }
}
