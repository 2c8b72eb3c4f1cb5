package dev.siphash.bench;

import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Lookups and insertions. A short sequence of keys would let the branch predictor learn a map that always places them
 * alike, but not one that places them at random, so none repeats within {@link #SEQUENCE} operations.
 */
@State(Scope.Thread)
public class MapBenchmark {
    private static final int SEQUENCE = 1 << 17;
    private static final int LOOKUPS = 256;

    /** Also dated, registered and colliding: see {@link Maps#keys}. */
    @Param({"string", "long", "record"})
    public String keys;

    @Param({"16", "1000", "65536", "1000000"})
    public int entries;

    /** Any name in {@link Maps#factory}. */
    @Param({"SipHashMap", "HashMap"})
    public String map;

    /** If mixed, {@link Maps#useManyKeyTypes} runs first. */
    @Param("clean")
    public String jvm;

    private Supplier<Map<Object, Object>> factory;
    private Map<?, ?>[] filled;
    private Object[] sequence;
    private int next;

    @Setup
    public void setUp(BenchmarkParams params) {
        if (jvm.equals("mixed")) {
            Maps.useManyKeyTypes();
        }
        factory = Maps.factory(map, keys);
        if (params.getBenchmark().endsWith(".put")) {
            sequence = Maps.keys(keys, Math.max(SEQUENCE / entries, 1) * entries);
        } else {
            prepareLookups(params.getBenchmark());
        }
        System.gc(); // Or where the objects lie would depend on when the collector last ran.
    }

    /** Small maps take turns, since the time of just one depends on how many of its few keys happen to collide. */
    private void prepareLookups(String benchmark) {
        filled = new Map<?, ?>[Integer.highestOneBit(Math.max(512 / entries, 1))];
        int present = filled.length * entries;
        int absent = benchmark.endsWith(".miss") ? present : 0;
        Object[] all = Maps.keys(keys, present + absent);
        Arrays.setAll(filled, i -> fill(all, i * entries));
        if (benchmark.endsWith(".unsupported")) {
            System.arraycopy(Stream.generate(Object::new).limit(present).toArray(), 0, all, 0, present);
        }
        SplittableRandom random = new SplittableRandom(2);
        sequence = new Object[Math.max(SEQUENCE, 2 * Integer.highestOneBit(entries))];
        Arrays.setAll(sequence, i -> all[absent + i % filled.length * entries + random.nextInt(entries)]);
        if (lookUp() != (benchmark.endsWith(".get") ? LOOKUPS : 0)) {
            throw new IllegalStateException(map + " does not find exactly the keys that were put");
        }
    }

    private Map<Object, Object> fill(Object[] source, int from) {
        Map<Object, Object> growing = factory.get();
        for (int i = from; i < from + entries; i++) {
            growing.put(source[i], Boolean.TRUE);
        }
        return growing;
    }

    private int lookUp() {
        int found = 0;
        int from = next;
        for (int i = from; i < from + LOOKUPS; i++) {
            found += filled[i & (filled.length - 1)].get(sequence[i]) == null ? 0 : 1;
        }
        next = (from + LOOKUPS) & (sequence.length - 1);
        return found;
    }

    /** The very objects that were put, with any hashCode cached: the best case for HashMap. */
    @Benchmark
    @OperationsPerInvocation(LOOKUPS)
    @Label("get")
    public int get() {
        return lookUp();
    }

    @Benchmark
    @OperationsPerInvocation(LOOKUPS)
    @Label("miss")
    public int miss() {
        return lookUp();
    }

    @Benchmark
    @OperationsPerInvocation(LOOKUPS)
    @Label("miss on an unsupported type")
    public int unsupported() {
        return lookUp();
    }

    /** The time is for the whole map, growing included. */
    @Benchmark
    @Label("fill from empty")
    public Object put() {
        next = next + entries == sequence.length ? 0 : next + entries;
        return fill(sequence, next);
    }
}
