package dev.siphash.bench;

import dev.siphash.internal.Bytes;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Each message starts with the hash of the one before, so that the CPU cannot overlap them. */
@State(Scope.Thread)
public class LatencyBenchmark extends SipHashPeers {
    @Param({"8", "32"})
    public int size;

    private byte[] message;

    @Setup
    public void setUp() {
        message = Inputs.bytes(size);
    }

    @Override
    byte[] message() {
        return message;
    }

    @Override
    long consume(long hash) {
        Bytes.putLong(message, 0, hash);
        return hash;
    }
}
