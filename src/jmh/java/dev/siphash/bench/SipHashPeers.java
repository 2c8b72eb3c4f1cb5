package dev.siphash.bench;

import com.google.common.hash.HashFunction;
import dev.siphash.SipHashKey;
import io.whitfin.siphash.SipHasher;
import io.whitfin.siphash.SipHasherContainer;
import org.bouncycastle.crypto.macs.SipHash;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Every Java SipHash, each in its fastest form, on whatever array {@link #message} gives. */
@State(Scope.Thread)
public abstract class SipHashPeers {
    private final SipHashKey sip24 = Inputs.sipKey();
    private final SipHashKey sip13 = sip24.withRounds(1, 3);
    private final HashFunction guava = Inputs.guava();
    private final SipHash bouncyCastle = Inputs.keyed(new SipHash());
    private final SipHasherContainer whitfin = SipHasher.container(Inputs.bytes(16));
    private final com.zackehh.siphash.SipHash zackehh = new com.zackehh.siphash.SipHash(Inputs.bytes(16));

    abstract byte[] message();

    /** Sees each result, for benchmarks whose next message depends on it. */
    long consume(long hash) {
        return hash;
    }

    @Benchmark
    @Label(value = "SipHash-2-4", computes = "SipHash-2-4")
    public long sip24() {
        return consume(sip24.hash(message()));
    }

    @Benchmark
    @Label("SipHash-1-3")
    public long sip13() {
        return consume(sip13.hash(message()));
    }

    @Benchmark
    @Label(value = "Guava sipHash24", computes = "SipHash-2-4")
    public long guava() {
        return consume(guava.hashBytes(message()).asLong());
    }

    @Benchmark
    @Label(value = "Bouncy Castle SipHash", computes = "SipHash-2-4")
    public long bouncyCastle() {
        byte[] message = message();
        bouncyCastle.update(message, 0, message.length);
        return consume(bouncyCastle.doFinal());
    }

    @Benchmark
    @Label(value = "io.whitfin:siphash", computes = "SipHash-2-4")
    public long whitfin() {
        return consume(whitfin.hash(message()));
    }

    @Benchmark
    @Label(value = "com.zackehh:siphash", computes = "SipHash-2-4")
    public long zackehh() {
        return consume(zackehh.hash(message()).get());
    }
}
