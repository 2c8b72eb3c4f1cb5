package dev.siphash.bench;

import dev.siphash.SipHashKey;
import dev.siphash.jca.SipHashProvider;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Tagging and verifying one message with a 128-bit or longer tag. */
@State(Scope.Thread)
public class MacBenchmark {
    @Param({"43", "256", "1500"})
    public int size;

    private final SipHashKey key = Inputs.sipKey().withTagBits(128);
    private final SecretKey aesKey = new SecretKeySpec(Inputs.bytes(16), "AES");
    private final ByteBuffer nonce = ByteBuffer.allocate(12);
    private final byte[] out = new byte[16];
    private final ByteBuffer directOut = ByteBuffer.allocateDirect(16);
    private byte[] message;
    private byte[] tag;
    private byte[] hmacTag;
    private byte[] gmacTag;
    private GCMParameterSpec gmacNonce;
    private ByteBuffer direct;
    private ByteBuffer directTag;
    private Mac ours;
    private Mac bouncyCastle;
    private Mac hmac;
    private Cipher gmac;

    @Setup
    public void setUp() throws GeneralSecurityException {
        message = Inputs.bytes(size);
        direct = Inputs.direct(message);
        ours = Inputs.keyed(Mac.getInstance("SIPHASH128-2-4", new SipHashProvider()));
        bouncyCastle = Inputs.keyed(Mac.getInstance("SIPHASH128-2-4", new BouncyCastleProvider()));
        hmac = Inputs.keyed(Mac.getInstance("HmacSHA256"));
        gmac = Cipher.getInstance("AES/GCM/NoPadding");
        tag = bouncyCastle.doFinal(message);
        directTag = Inputs.direct(tag);
        hmacTag = hmac.doFinal(message);
        gmacTag = gmacTag().clone();
        gmacNonce = new GCMParameterSpec(128, nonce.array());
    }

    @Benchmark
    @Label(value = "tag, array", computes = "SipHash128-2-4")
    public byte[] tag() {
        key.tag(message, 0, size, out, 0);
        return out;
    }

    @Benchmark
    @Label(value = "tag, direct buffer", computes = "SipHash128-2-4")
    public ByteBuffer tagDirect() {
        key.tag(direct, directOut.clear());
        return directOut;
    }

    @Benchmark
    @Label(value = "verify, array", computes = "true")
    public boolean verify() {
        return key.verify(message, tag);
    }

    @Benchmark
    @Label(value = "verify, direct buffer", computes = "true")
    public boolean verifyDirect() {
        return key.verify(direct, directTag);
    }

    @Benchmark
    @Label(value = "our Mac, array", computes = "SipHash128-2-4")
    public byte[] mac() {
        return ours.doFinal(message);
    }

    @Benchmark
    @Label(value = "our Mac, direct buffer", computes = "SipHash128-2-4")
    public byte[] macDirect() {
        ours.update(direct.rewind());
        return ours.doFinal();
    }

    @Benchmark
    @Label(value = "Bouncy Castle's Mac, array", computes = "SipHash128-2-4")
    public byte[] bouncyCastle() {
        return bouncyCastle.doFinal(message);
    }

    @Benchmark
    @Label(value = "Bouncy Castle's Mac, direct buffer", computes = "SipHash128-2-4")
    public byte[] bouncyCastleDirect() {
        bouncyCastle.update(direct.rewind());
        return bouncyCastle.doFinal();
    }

    @Benchmark
    @Label(value = "Bouncy Castle's Mac, verify", computes = "true")
    public boolean bouncyCastleVerify() {
        return MessageDigest.isEqual(bouncyCastle(), tag);
    }

    @Benchmark
    @Label(value = "HmacSHA256, array", computes = "HMAC")
    public byte[] hmac() {
        return hmac.doFinal(message);
    }

    @Benchmark
    @Label(value = "HmacSHA256, direct buffer", computes = "HMAC")
    public byte[] hmacDirect() {
        hmac.update(direct.rewind());
        return hmac.doFinal();
    }

    @Benchmark
    @Label(value = "HmacSHA256, verify", computes = "true")
    public boolean hmacVerify() {
        return MessageDigest.isEqual(hmac(), hmacTag);
    }

    @Benchmark
    @Label(value = "AES-GMAC, array", computes = "GMAC")
    public byte[] gmacTag() throws GeneralSecurityException {
        startGmac();
        gmac.updateAAD(message);
        gmac.doFinal(out, 0);
        return out;
    }

    @Benchmark
    @Label(value = "AES-GMAC, direct buffer", computes = "GMAC")
    public byte[] gmacDirect() throws GeneralSecurityException {
        startGmac();
        gmac.updateAAD(direct.rewind());
        gmac.doFinal(out, 0);
        return out;
    }

    @Benchmark
    @Label(value = "AES-GMAC, verify", computes = "true")
    public boolean gmacVerify() throws GeneralSecurityException {
        gmac.init(Cipher.DECRYPT_MODE, aesKey, gmacNonce);
        gmac.updateAAD(message);
        return gmac.doFinal(gmacTag, 0, gmacTag.length, out) == 0;
    }

    /** GMAC needs a new nonce for each message, and the JDK takes one only through init. */
    private void startGmac() throws GeneralSecurityException {
        nonce.putLong(0, nonce.getLong(0) + 1);
        gmac.init(Cipher.ENCRYPT_MODE, aesKey, new GCMParameterSpec(128, nonce.array()));
    }
}
