package dev.siphash.bench;

import dev.siphash.HighwayHashKey;
import dev.siphash.SipTreeHashKey;
import dev.siphash.internal.VectorGate;
import dev.siphash.internal.highway.HighwayKernel;
import dev.siphash.internal.tree.SipTreeKernel;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;

/** The other families on their vector kernels, once the library has warmed them up. */
@State(Scope.Thread)
@Fork(jvmArgsAppend = VectorBenchmark.FLAG)
public class VectorBenchmark {
    static final String FLAG = "--add-modules=jdk.incubator.vector";

    @Param({"32", "2048"})
    public int size;

    private final HighwayHashKey highway = HighwayHashKey.of(Inputs.bytes(32));
    private final SipTreeHashKey tree24 = SipTreeHashKey.of(Inputs.bytes(32));
    private final SipTreeHashKey tree13 = tree24.withRounds(1, 3);
    private byte[] message;
    private ByteBuffer direct;

    @Setup
    public void setUp() {
        message = Inputs.bytes(size);
        direct = Inputs.direct(message);
    }

    /** Waits for one kernel's warm-up, where Simd.status() would wait for all four in every fork. */
    @Setup
    public void awaitKernel(BenchmarkParams params) {
        String name = params.getBenchmark();
        awaitVectors((name.endsWith("tree24")
                        ? SipTreeKernel.TREE_2_4
                        : name.endsWith("tree13") ? SipTreeKernel.TREE_1_3 : HighwayKernel.HIGHWAY_64)
                .gate());
    }

    /** Fails rather than let a scalar time be reported as a vector one. */
    static void awaitVectors(VectorGate<?> gate) {
        boolean wanted = ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
        if (wanted && !gate.settle().equals(VectorGate.OPEN)) {
            throw new IllegalStateException("No vector path to measure: " + gate.settle());
        }
    }

    @Benchmark
    @Label("SipTreeHash-2-4, vector")
    public long tree24() {
        return tree24.hash(message);
    }

    @Benchmark
    @Label("SipTreeHash-1-3, vector")
    public long tree13() {
        return tree13.hash(message);
    }

    @Benchmark
    @Label(value = "HighwayHash-64, vector", computes = "HighwayHash")
    public long highway() {
        return highway.hash(message);
    }

    @Benchmark
    @Label(value = "HighwayHash-64, vector, direct buffer", computes = "HighwayHash")
    public long highwayDirect() {
        return highway.hash(direct);
    }
}
