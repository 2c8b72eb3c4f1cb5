package dev.siphash.bench;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.siphash.SipHashKey;
import dev.siphash.internal.Output;
import dev.siphash.internal.sip.GeneralSipKernel;
import dev.siphash.internal.sip.SipKernel;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import org.bouncycastle.crypto.macs.SipHash128;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One array of a fixed size, again and again. */
@State(Scope.Thread)
public class ArrayBenchmark extends SipHashPeers {
    @Param({"32", "512", "2048"})
    public int size;

    private final SipHashKey wide24 = Inputs.sipKey().withTagBits(128);
    private final SipHashKey wide13 = wide24.withRounds(1, 3);
    private final GeneralSipKernel general = new GeneralSipKernel(2, 4, false);
    private final SipHash128 bouncyCastle128 = Inputs.keyed(new SipHash128());
    private final HashFunction murmur32 = Hashing.murmur3_32_fixed();
    private final HashFunction murmur128 = Hashing.murmur3_128();
    private final Hasher64 hash4j = com.dynatrace.hash4j.hashing.Hashing.rapidhashV3();
    private final byte[] tag = new byte[16];
    private final byte[] digest = new byte[32];
    private long[] generalState;
    private byte[] message;
    private Mac hmac;
    private MessageDigest sha256;
    private MessageDigest sha512;
    private MessageDigest sha3;

    @Setup
    public void setUp() throws GeneralSecurityException {
        message = Inputs.bytes(size);
        ByteBuffer secret = ByteBuffer.wrap(Inputs.bytes(16)).order(LITTLE_ENDIAN);
        generalState = SipKernel.initialState(secret.getLong(), secret.getLong(), false);
        hmac = Inputs.keyed(Mac.getInstance("HmacSHA256"));
        sha256 = MessageDigest.getInstance("SHA-256");
        sha512 = MessageDigest.getInstance("SHA-512/256");
        sha3 = MessageDigest.getInstance("SHA3-256");
    }

    @Override
    byte[] message() {
        return message;
    }

    @Benchmark
    @Label(value = "SipHash128-2-4", computes = "SipHash128-2-4")
    public byte[] wide24() {
        wide24.tag(message, 0, size, tag, 0);
        return tag;
    }

    @Benchmark
    @Label("SipHash128-1-3")
    public byte[] wide13() {
        wide13.tag(message, 0, size, tag, 0);
        return tag;
    }

    @Benchmark
    @Label(value = "SipHash-2-4, general loop", computes = "SipHash-2-4")
    public long general24() {
        return general.finish(generalState, message, 0, size, Output.FIRST_WORD, Output.NO_TAG, 0);
    }

    @Benchmark
    @Label(value = "Bouncy Castle SipHash128", computes = "SipHash128-2-4")
    public byte[] bouncyCastle128() {
        bouncyCastle128.update(message, 0, size);
        bouncyCastle128.doFinal(tag, 0);
        return tag;
    }

    @Benchmark
    @Label("Guava murmur3_32_fixed")
    public int murmur32() {
        return murmur32.hashBytes(message).asInt();
    }

    @Benchmark
    @Label("Guava murmur3_128")
    public long murmur128() {
        return murmur128.hashBytes(message).asLong();
    }

    @Benchmark
    @Label("hash4j rapidhashV3")
    public long hash4j() {
        return hash4j.hashBytesToLong(message);
    }

    @Benchmark
    @Label("HmacSHA256")
    public byte[] hmac() {
        return hmac.doFinal(message);
    }

    @Benchmark
    @Label("SHA-256")
    public byte[] sha256() throws GeneralSecurityException {
        return digest(sha256);
    }

    @Benchmark
    @Label("SHA-512/256")
    public byte[] sha512() throws GeneralSecurityException {
        return digest(sha512);
    }

    @Benchmark
    @Label("SHA3-256")
    public byte[] sha3() throws GeneralSecurityException {
        return digest(sha3);
    }

    private byte[] digest(MessageDigest function) throws GeneralSecurityException {
        function.update(message);
        function.digest(digest, 0, digest.length);
        return digest;
    }
}
