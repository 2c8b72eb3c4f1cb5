package dev.siphash.bench;

import java.util.Map;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.Blackhole;

/** Filling maps from empty, growing included. Times are for one key. */
@OperationsPerInvocation(FillBenchmark.PUTS)
public class FillBenchmark extends Timed {
    /** More keys than a branch predictor can learn. */
    static final int PUTS = 150_000;

    /** Any kind in {@link Maps#keys}. */
    @Param("string")
    public String keys;

    @Param({"6", "20", "1500", "50000"})
    public int entries;

    /** Any name in {@link Maps#factory}. */
    @Param({"SipHashMap", "HashMap"})
    public String map;

    private Supplier<Map<Object, Object>> factory;
    private Object[] sequence;

    @Setup
    public void setUp(BenchmarkParams params) {
        if (PUTS % entries != 0) {
            throw new IllegalArgumentException("The number of entries must divide " + PUTS);
        }
        Maps.useLinkedHashMap(keys);
        factory = Maps.factory(map);
        sequence = Maps.keys(keys, params.getBenchmark().endsWith("fresh") ? PUTS : entries);
        System.gc(); // Or where the keys lie would depend on when the collector last ran.
    }

    private Map<Object, Object> fill(int from) {
        Map<Object, Object> growing = factory.get();
        for (int i = from; i < from + entries; i++) {
            growing.put(sequence[i], Boolean.TRUE);
        }
        return growing;
    }

    /** The same keys for each map, as in a parser of headers or JSON. */
    @Benchmark
    public void repeated(Blackhole sink) {
        for (int done = 0; done < PUTS; done += entries) {
            sink.consume(fill(0));
        }
    }

    @Benchmark
    public void fresh(Blackhole sink) {
        for (int done = 0; done < PUTS; done += entries) {
            sink.consume(fill(done));
        }
    }
}
