package dev.siphash.bench;

import com.google.common.hash.HashFunction;
import dev.siphash.Hasher;
import dev.siphash.SipHashKey;
import java.nio.ByteBuffer;
import org.bouncycastle.crypto.macs.SipHash;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** SipHash-2-4 of the same bytes in each form. */
@State(Scope.Thread)
public class InputBenchmark {
    @Param({"32", "16384"})
    public int size;

    /** Whether {@link Application} runs first. */
    @Param({"clean", "mixed"})
    public String jvm;

    private final SipHashKey key = Inputs.sipKey();
    private final SipHashKey wide = key.withTagBits(128);
    private final Hasher hasher = key.newHasher();
    private final HashFunction guava = Inputs.guava();
    private final SipHash bouncyCastle = Inputs.keyed(new SipHash());
    private final byte[] tag = new byte[16];
    private byte[] message;
    private ByteBuffer heap;
    private ByteBuffer direct;

    @Setup
    public void setUp() {
        Application.runIf(jvm);
        message = Inputs.bytes(size);
        heap = ByteBuffer.wrap(message).asReadOnlyBuffer();
        direct = Inputs.direct(message);
    }

    @Benchmark
    @Label(value = "array", computes = "SipHash-2-4")
    public long array() {
        return key.hash(message);
    }

    @Benchmark
    @Label("array, 128-bit tag")
    public byte[] wideTag() {
        wide.tag(message, 0, size, tag, 0);
        return tag;
    }

    @Benchmark
    @Label(value = "direct buffer", computes = "SipHash-2-4")
    public long direct() {
        return key.hash(direct);
    }

    @Benchmark
    @Label(value = "read-only heap buffer", computes = "SipHash-2-4")
    public long readOnly() {
        return key.hash(heap);
    }

    @Benchmark
    @Label(value = "16-byte pieces", computes = "SipHash-2-4")
    public long smallPieces() {
        return stream(16);
    }

    @Benchmark
    @Label(value = "4 KiB pieces", computes = "SipHash-2-4")
    public long largePieces() {
        return stream(4096);
    }

    @Benchmark
    @Label(value = "Guava, direct buffer", computes = "SipHash-2-4")
    public long guavaDirect() {
        return guava.hashBytes(direct.rewind()).asLong();
    }

    @Benchmark
    @Label(value = "Guava, 16-byte pieces", computes = "SipHash-2-4")
    public long guavaSmall() {
        return guavaStream(16);
    }

    @Benchmark
    @Label(value = "Guava, 4 KiB pieces", computes = "SipHash-2-4")
    public long guavaLarge() {
        return guavaStream(4096);
    }

    @Benchmark
    @Label(value = "Bouncy Castle, 16-byte pieces", computes = "SipHash-2-4")
    public long bouncyCastleSmall() {
        return bouncyCastleStream(16);
    }

    @Benchmark
    @Label(value = "Bouncy Castle, 4 KiB pieces", computes = "SipHash-2-4")
    public long bouncyCastleLarge() {
        return bouncyCastleStream(4096);
    }

    private long stream(int piece) {
        hasher.reset();
        for (int i = 0; i < size; i += piece) {
            hasher.update(message, i, Math.min(piece, size - i));
        }
        return hasher.hash();
    }

    private long guavaStream(int piece) {
        var stream = guava.newHasher();
        for (int i = 0; i < size; i += piece) {
            stream.putBytes(message, i, Math.min(piece, size - i));
        }
        return stream.hash().asLong();
    }

    private long bouncyCastleStream(int piece) {
        for (int i = 0; i < size; i += piece) {
            bouncyCastle.update(message, i, Math.min(piece, size - i));
        }
        return bouncyCastle.doFinal();
    }
}
