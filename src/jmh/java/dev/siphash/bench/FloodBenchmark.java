package dev.siphash.bench;

import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Filling a map with records that all have one hashCode. Times are for the whole map. */
@State(Scope.Thread)
@Warmup(iterations = 1)
@Measurement(iterations = 3)
public class FloodBenchmark {
    private static final long WARM_UP_NANOS = 300_000_000L;

    @Param({"1000", "4000", "32000"})
    public int entries;

    @Param({"SipHashMap", "HashMap", "ConcurrentSipHashMap", "ConcurrentHashMap"})
    public String map;

    private Object[] keys;

    /** Warms up on small floods, as a large one can take so long that it is run only once. */
    @Setup
    public void setUp() {
        keys = Maps.keys("colliding", 300);
        for (long end = System.nanoTime() + WARM_UP_NANOS; System.nanoTime() < end; ) {
            fill();
        }
        keys = Maps.keys("colliding", entries);
    }

    @Benchmark
    @Label("fill with colliding records")
    public Object fill() {
        Map<Object, Object> flooded = Maps.factory(map, "colliding").get();
        for (Object key : keys) {
            flooded.put(key, key);
        }
        return flooded;
    }
}
