package dev.siphash.bench;

import dev.siphash.SipHashKey;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A 128-bit tag on 16 bytes, with and without making the key first. */
@State(Scope.Thread)
public class FreshKeyBenchmark {
    private final byte[] secret = Inputs.bytes(16);
    private final byte[] message = Inputs.bytes(16);
    private final byte[] out = new byte[16];
    private final SipHashKey key = SipHashKey.of(secret).withTagBits(128);

    @Benchmark
    @Label(value = "reused key", computes = "SipHash128-2-4")
    public byte[] reused() {
        key.tag(message, 0, message.length, out, 0);
        return out;
    }

    @Benchmark
    @Label(value = "fresh key", computes = "SipHash128-2-4")
    public byte[] fresh() {
        SipHashKey.of(secret).withTagBits(128).tag(message, 0, message.length, out, 0);
        return out;
    }
}
