package dev.siphash.bench;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.siphash.SipHashKey;
import io.whitfin.siphash.SipHasher;
import io.whitfin.siphash.SipHasherContainer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One array of a fixed size, again and again, through each library in its fastest form. */
@State(Scope.Thread)
public class ArrayBenchmark {
    @Param({"32", "512", "2048"})
    public int size;

    private final SipHashKey sip24 = Inputs.sipKey();
    private final SipHashKey sip13 = sip24.withRounds(1, 3);
    private final HashFunction guava = Inputs.guava();
    private final SipHasherContainer whitfin = SipHasher.container(Inputs.bytes(16));
    private final SipHashKey wide24 = Inputs.sipKey().withTagBits(128);
    private final HashFunction murmur32 = Hashing.murmur3_32_fixed();
    private final HashFunction murmur128 = Hashing.murmur3_128();
    private final Hasher64 hash4j = com.dynatrace.hash4j.hashing.Hashing.rapidhashV3();
    private final byte[] tag = new byte[16];
    private byte[] message;
    private Mac hmac;

    @Setup
    public void setUp() throws GeneralSecurityException {
        message = Inputs.bytes(size);
        hmac = Inputs.keyed(Mac.getInstance("HmacSHA256"));
    }

    @Benchmark
    @Label(
            value = "our SipHash-2-4",
            computes = "SipHash-2-4",
            versus = {"Native.sodium24", "whitfin", "guava", "bouncyCastle"})
    public long sip24() {
        return sip24.hash(message);
    }

    @Benchmark
    @Label(value = "our SipHash-1-3", versus = "sip24")
    public long sip13() {
        return sip13.hash(message);
    }

    @Benchmark
    @Label(value = "Guava sipHash24", computes = "SipHash-2-4")
    public long guava() {
        return guava.hashBytes(message).asLong();
    }

    @Benchmark
    @Label(value = "Bouncy Castle SipHash", computes = "SipHash-2-4")
    public long bouncyCastle(BouncyCastle peer) {
        peer.sipHash.update(message, 0, message.length);
        return peer.sipHash.doFinal();
    }

    @Benchmark
    @Label(value = "io.whitfin:siphash", computes = "SipHash-2-4")
    public long whitfin() {
        return whitfin.hash(message);
    }

    @Benchmark
    @Label(
            value = "our SipHash128-2-4",
            computes = "SipHash128-2-4",
            versus = {"sip24", "hmac"})
    public byte[] wide24() {
        wide24.tag(message, 0, size, tag, 0);
        return tag;
    }

    @Benchmark
    @Label(value = "Guava murmur3_32_fixed", versus = "sip24")
    public int murmur32() {
        return murmur32.hashBytes(message).asInt();
    }

    @Benchmark
    @Label(value = "Guava murmur3_128", versus = "sip24")
    public long murmur128() {
        return murmur128.hashBytes(message).asLong();
    }

    @Benchmark
    @Label(value = "hash4j rapidhashV3", versus = "sip24")
    public long hash4j() {
        return hash4j.hashBytesToLong(message);
    }

    @Benchmark
    @Label(value = "JDK HmacSHA256", versus = "sip24")
    public byte[] hmac() {
        return hmac.doFinal(message);
    }
}
