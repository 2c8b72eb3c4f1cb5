package dev.siphash.bench;

import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Lookups and insertions, in maps of {@link #SIZES} sizes around {@link #entries}. The branch predictor learns a short
 * sequence of keys, so only {@link #refill} repeats one within {@link #SEQUENCE} operations.
 */
@State(Scope.Thread)
@Warmup(iterations = 6)
@Measurement(iterations = 40)
public class MapBenchmark {
    private static final int SIZES = 4;
    private static final int SEQUENCE = 1 << 17;
    private static final int LOOKUPS = 256;

    /** Also list, class, dated, registered and colliding: see {@link Maps#keys}. */
    @Param({"string", "long", "record"})
    public String keys;

    @Param({"6", "20", "100", "1000", "65536"})
    public int entries;

    /** Any name in {@link Maps#factory}. */
    @Param({"SipHashMap", "HashMap"})
    public String map;

    /** If mixed, {@link Maps#useManyKeyTypes} runs first. */
    @Param("clean")
    public String jvm;

    private Supplier<Map<Object, Object>> factory;
    private int[] sizes;
    private Map<?, ?>[] filled;
    private Object[] sequence;
    private int next;

    @Setup
    public void setUp(BenchmarkParams params) {
        Maps.useLinkedHashMap(keys);
        if (jvm.equals("mixed")) {
            Maps.useManyKeyTypes();
        }
        factory = Maps.factory(map, keys);
        sizes = Maps.octave(entries, SIZES);
        String method = params.getBenchmark().replaceAll(".*\\.", "");
        switch (method) {
            case "put" -> sequence = Maps.keys(keys, Math.max(SEQUENCE, 2 * sizes[SIZES - 1]));
            case "refill" -> sequence = Maps.keys(keys, sizes[SIZES - 1]);
            default -> prepareLookups(method.equals("get"));
        }
        System.gc(); // Or where the objects lie would depend on when the collector last ran.
    }

    /** There are many small maps, since the time of one depends on how many of its few keys happen to collide. */
    private void prepareLookups(boolean present) {
        filled = new Map<?, ?>[SIZES * Integer.highestOneBit(Math.max(128 / entries, 1))];
        int stride = sizes[SIZES - 1];
        int count = filled.length / SIZES * stride;
        Object[] stored = Maps.keys(keys, count);
        Object[] sought =
                present ? Maps.keys(keys, count) : Arrays.copyOfRange(Maps.keys(keys, 2 * count), count, 2 * count);
        sequence = stored;
        Arrays.setAll(filled, i -> fill(i / SIZES * stride, sizes[i % SIZES]));
        SplittableRandom random = new SplittableRandom(2);
        sequence = IntStream.range(0, Math.max(SEQUENCE, 2 * Integer.highestOneBit(entries)))
                .map(i -> i % filled.length)
                .mapToObj(i -> sought[i / SIZES * stride + random.nextInt(sizes[i % SIZES])])
                .toArray();
        Inputs.requireEqual(present ? LOOKUPS : 0, lookUp());
    }

    private Map<Object, Object> fill(int from, int size) {
        Map<Object, Object> growing = factory.get();
        for (int i = from; i < from + size; i++) {
            growing.put(sequence[i], Boolean.TRUE);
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

    /** As in a parser of headers or JSON. The time is for one whole map, growing included. */
    @Benchmark
    @OperationsPerInvocation(SIZES)
    @Label(value = "fill, repeated keys", row = 1)
    public void refill(Blackhole sink) {
        for (int size : sizes) {
            sink.consume(fill(0, size));
        }
    }

    @Benchmark
    @OperationsPerInvocation(SIZES)
    @Label(value = "fill, fresh keys", row = 2)
    public void put(Blackhole sink) {
        for (int size : sizes) {
            int from = next + size > sequence.length ? 0 : next;
            sink.consume(fill(from, size));
            next = from + size;
        }
    }

    /** Looks up an equal copy, as a key that came from outside would be, so that equals has its work to do. */
    @Benchmark
    @OperationsPerInvocation(LOOKUPS)
    @Label(value = "get", row = 3)
    public int get() {
        return lookUp();
    }

    @Benchmark
    @OperationsPerInvocation(LOOKUPS)
    @Label(value = "miss", row = 4)
    public int miss() {
        return lookUp();
    }
}
