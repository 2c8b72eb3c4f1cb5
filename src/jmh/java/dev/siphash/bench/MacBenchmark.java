package dev.siphash.bench;

import dev.siphash.SipHashKey;
import dev.siphash.jca.SipHashProvider;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Tagging and verifying one message with a 128-bit or longer tag. */
public class MacBenchmark extends Timed {
    @Param({"43", "1500"})
    public int size;

    private final SipHashKey key = Inputs.sipKey().withTagBits(128);
    private final SecretKey aesKey = new SecretKeySpec(Inputs.bytes(16), "AES");
    private final ByteBuffer nonce = ByteBuffer.allocate(12);
    private final byte[] out = new byte[16];
    private final ByteBuffer directOut = ByteBuffer.allocateDirect(16);
    private byte[] message;
    private byte[] tag;
    private ByteBuffer direct;
    private Mac ours;
    private Mac hmac;
    private Cipher gmac;

    @Setup
    public void setUp() throws GeneralSecurityException {
        message = Inputs.bytes(size);
        direct = Inputs.direct(message);
        ours = Inputs.keyed(Mac.getInstance("SIPHASH128-2-4", new SipHashProvider()));
        hmac = Inputs.keyed(Mac.getInstance("HmacSHA256"));
        gmac = Cipher.getInstance("AES/GCM/NoPadding");
        tag = key.tag(message);
        Inputs.requireEqual(tag, tag(), mac());
        Inputs.requireEqual(ByteBuffer.wrap(tag), tagDirect().flip());
        Inputs.requireEqual(true, verify());
    }

    @Benchmark
    public byte[] tag() {
        key.tag(message, 0, size, out, 0);
        return out;
    }

    @Benchmark
    public ByteBuffer tagDirect() {
        key.tag(direct, directOut.clear());
        return directOut;
    }

    @Benchmark
    public boolean verify() {
        return key.verify(message, tag);
    }

    @Benchmark
    public byte[] mac() {
        return ours.doFinal(message);
    }

    @Benchmark
    public byte[] hmac() {
        return hmac.doFinal(message);
    }

    @Benchmark
    public byte[] gmacTag() throws GeneralSecurityException {
        // GMAC needs a new nonce for each message, and the JDK takes one only through init.
        nonce.putLong(0, nonce.getLong(0) + 1);
        gmac.init(Cipher.ENCRYPT_MODE, aesKey, new GCMParameterSpec(128, nonce.array()));
        gmac.updateAAD(message);
        gmac.doFinal(out, 0);
        return out;
    }
}
