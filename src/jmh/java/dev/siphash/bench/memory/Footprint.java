package dev.siphash.bench.memory;

import dev.siphash.bench.Maps;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jol.info.GraphStats;

/** What a map holds at rest, keys and values aside. It has a package of its own since only the profile has JOL. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(0) // Sizes do not depend on what the JVM has run before.
public class Footprint {
    private static final int SIZES = 8;

    static {
        System.setProperty("jol.skipDynamicAttach", "true");
        System.setProperty("jol.skipHotspotSAAttach", "true");
        System.setProperty("jol.magicFieldOffset", "true"); // Or JOL stops at a record.
    }

    @Param({"6", "20", "500"})
    public int entries;

    @Param({"SipHashMap", "HashMap", "LinkedHashMap", "ConcurrentSipHashMap", "ConcurrentHashMap"})
    public String map;

    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Figure {
        public double bytesPerEntry;
    }

    /**
     * Its time means nothing. Tables double as they grow, so any one size would favour the table that it happens to
     * fill: these span a doubling, evenly in the logarithm.
     */
    @Benchmark
    public void atRest(Figure figure) {
        figure.bytesPerEntry = IntStream.range(0, SIZES)
                .map(step -> (int) Math.round(entries * Math.pow(2, (step + 0.5) / SIZES - 0.5)))
                .mapToDouble(size -> (double) bytes(Maps.keys("long", size)) / size)
                .average()
                .orElseThrow();
    }

    /** What a second map adds, which leaves out the keys and whatever else all maps share. */
    private long bytes(Object[] keys) {
        Object first = filled(keys);
        GraphStats.parseInstance(first); // The first walk adds to what the classes that it meets hold.
        long one = GraphStats.parseInstance(first).totalSize();
        return GraphStats.parseInstance(first, filled(keys)).totalSize() - one;
    }

    private Object filled(Object[] keys) {
        Map<Object, Object> filled = Maps.factory(map).get();
        Arrays.stream(keys).forEach(key -> filled.put(key, key));
        return filled;
    }
}
