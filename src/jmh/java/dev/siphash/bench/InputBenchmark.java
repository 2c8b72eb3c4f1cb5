package dev.siphash.bench;

import dev.siphash.Hasher;
import dev.siphash.SipHashKey;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** SipHash-2-4 of the same bytes in each form. */
public class InputBenchmark extends Timed {
    @Param({"32", "16384"})
    public int size;

    /** Whether {@link Application} runs first. */
    @Param({"clean", "mixed"})
    public String jvm;

    private final SipHashKey key = Inputs.sipKey();
    private final Hasher hasher = key.newHasher();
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

    /** Runs last, so that checking one form leaves no trace in the compiled code of another. */
    @TearDown
    public void check() {
        Inputs.requireEqual(array(), direct(), readOnly(), smallPieces(), largePieces());
    }

    @Benchmark
    public long array() {
        return key.hash(message);
    }

    @Benchmark
    public long direct() {
        return key.hash(direct);
    }

    @Benchmark
    public long readOnly() {
        return key.hash(heap);
    }

    @Benchmark
    public long smallPieces() {
        return stream(16);
    }

    @Benchmark
    public long largePieces() {
        return stream(4096);
    }

    private long stream(int piece) {
        hasher.reset();
        for (int i = 0; i < size; i += piece) {
            hasher.update(message, i, Math.min(piece, size - i));
        }
        return hasher.hash();
    }
}
