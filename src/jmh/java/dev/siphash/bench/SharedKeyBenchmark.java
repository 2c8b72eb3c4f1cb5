package dev.siphash.bench;

import com.google.common.hash.HashFunction;
import dev.siphash.SipHashKey;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** Two threads on one key, against one thread. */
@State(Scope.Thread)
public class SharedKeyBenchmark {
    private static final SipHashKey KEY = Inputs.sipKey();
    private static final HashFunction GUAVA = Inputs.guava();

    @Param("512")
    public int size;

    private byte[] message;

    @Setup
    public void setUp() {
        message = Inputs.bytes(size);
    }

    @Benchmark
    @Label(value = "SipHash-2-4, one thread", computes = "SipHash-2-4")
    public long one() {
        return KEY.hash(message);
    }

    @Benchmark
    @Threads(2)
    @Label(value = "SipHash-2-4, each of two threads", computes = "SipHash-2-4")
    public long two() {
        return KEY.hash(message);
    }

    @Benchmark
    @Threads(2)
    @Label(value = "Guava, each of two threads", computes = "SipHash-2-4")
    public long guava() {
        return GUAVA.hashBytes(message).asLong();
    }
}
