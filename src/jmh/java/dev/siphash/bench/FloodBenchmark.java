package dev.siphash.bench;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Keys that all have one hashCode. Times are for all the keys. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class FloodBenchmark extends Timed {
    /** Also colliding-route, a flat record with text, and colliding-file, a Comparable class. */
    @Param({"colliding-record", "colliding-string"})
    public String keys;

    @Param({"500", "4000"})
    public int entries;

    /** Any name in {@link Maps#factory}. */
    @Param({"SipHashMap", "HashMap"})
    public String map;

    private Object[] stored;
    private Object[] copies;
    private Map<Object, Object> flooded;

    @Setup
    public void setUp() {
        stored = Maps.keys(keys, entries);
        copies = Maps.keys(keys, entries);
        Inputs.requireEqual(
                1L, Arrays.stream(stored).mapToInt(Object::hashCode).distinct().count());
        flooded = fill();
    }

    @TearDown
    public void check() {
        Inputs.requireEqual(entries, get());
    }

    @Benchmark
    public Map<Object, Object> fill() {
        Map<Object, Object> growing = Maps.factory(map).get();
        for (Object key : stored) {
            growing.put(key, Boolean.TRUE);
        }
        return growing;
    }

    @Benchmark
    public int get() {
        int found = 0;
        for (Object key : copies) {
            found += flooded.get(key) == null ? 0 : 1;
        }
        return found;
    }
}
