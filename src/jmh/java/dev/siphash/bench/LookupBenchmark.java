package dev.siphash.bench;

import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Lookups of an equal copy, as a key that came from outside would be. A string's hashCode is already cached. */
@OperationsPerInvocation(LookupBenchmark.LOOKUPS)
public class LookupBenchmark extends Timed {
    static final int LOOKUPS = 4096;

    /** More lookups than a branch predictor can learn. */
    private static final int UNPREDICTABLE = 1 << 17;

    /** Any kind in {@link Maps#keys}. */
    @Param({"long", "string", "class"})
    public String keys;

    @Param({"20", "1500", "50000"})
    public int entries;

    /** Any name in {@link Maps#factory}. */
    @Param({"SipHashMap", "HashMap"})
    public String map;

    /** If "mixed", {@link Maps#useManyKeyTypes} runs first. */
    @Param("clean")
    public String jvm;

    private Object[] stored;
    private Object[] sequence;
    private Map<Object, Object> filled;
    private boolean misses;
    private int next;

    @Setup
    public void setUp(BenchmarkParams params) {
        Maps.useLinkedHashMap(keys);
        if (jvm.equals("mixed")) {
            Maps.useManyKeyTypes();
        }
        misses = params.getBenchmark().endsWith("miss");
        stored = Maps.keys(keys, entries);
        Object[] copies = Maps.keys(keys, misses ? 2 * entries : entries);
        SplittableRandom random = new SplittableRandom(2);
        boolean isHot = params.getBenchmark().endsWith("hot");
        sequence = new Object[isHot ? LOOKUPS : Math.max(UNPREDICTABLE, 2 * Integer.highestOneBit(entries))];
        Arrays.setAll(sequence, i -> copies[(misses ? entries : 0) + random.nextInt(entries)]);
        System.gc(); // Or where the keys lie would depend on when the collector last ran.
    }

    /** A new map each time, since the time of a small one depends on which of its keys its secret puts together. */
    @Setup(Level.Iteration)
    public void fill() {
        filled = Maps.factory(map).get();
        for (Object key : stored) {
            filled.put(key, Boolean.TRUE);
        }
    }

    @TearDown
    public void check() {
        Inputs.requireEqual(misses ? 0 : LOOKUPS, lookUp());
    }

    private int lookUp() {
        int found = 0;
        int from = next;
        for (int i = from; i < from + LOOKUPS; i++) {
            found += filled.get(sequence[i]) == null ? 0 : 1;
        }
        next = (from + LOOKUPS) & (sequence.length - 1);
        return found;
    }

    /** The same 4,096 lookups again and again, so that the processor learns their branches and caches their keys. */
    @Benchmark
    public int hot() {
        return lookUp();
    }

    @Benchmark
    public int unpredictable() {
        return lookUp();
    }

    @Benchmark
    public int miss() {
        return lookUp();
    }
}
