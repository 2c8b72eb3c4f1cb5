package dev.siphash.bench;

import dev.siphash.HalfSipHashKey;
import dev.siphash.HighwayHashKey;
import dev.siphash.SipHashKey;
import dev.siphash.SipTreeHashKey;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The other families on their scalar kernels. */
public class FamilyBenchmark extends Timed {
    @Param({"32", "16384"})
    public int size;

    private final HighwayHashKey highway = HighwayHashKey.of(Inputs.bytes(32));
    private final SipTreeHashKey tree24 = SipTreeHashKey.of(Inputs.bytes(32));
    private final SipTreeHashKey tree13 = tree24.withRounds(1, 3);
    private final SipHashKey sip24 = Inputs.sipKey();
    private final SipHashKey sip48 = sip24.withRounds(4, 8);
    private final HalfSipHashKey half = HalfSipHashKey.of(Inputs.bytes(8));
    private byte[] message;

    @Setup
    public void setUp() {
        message = Inputs.bytes(size);
    }

    @Benchmark
    public long sip24() {
        return sip24.hash(message);
    }

    @Benchmark
    public long sip48() {
        return sip48.hash(message);
    }

    @Benchmark
    public long half() {
        return half.hash(message);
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
