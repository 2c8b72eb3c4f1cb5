package dev.siphash.bench.memory;

import dev.siphash.bench.Label;
import dev.siphash.bench.Maps;
import java.util.Arrays;
import java.util.Map;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jol.info.GraphStats;

/** What a map holds at rest, keys and values aside. It has a package of its own since only the profile has JOL. */
@State(Scope.Thread)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
// Without the second, JOL stops at a record.
@Fork(jvmArgsAppend = {"-Djol.skipHotspotSAAttach=true", "-Djol.magicFieldOffset=true", "-Djdk.attach.allowAttachSelf"})
public class Footprint {
    private static final int SIZES = 16;

    @Param({"6", "20", "100", "1000"})
    public int entries;

    @Param({"SipHashMap", "HashMap", "LinkedHashMap", "ConcurrentSipHashMap", "ConcurrentHashMap"})
    public String map;

    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Figure {
        public double bytesPerEntry;
    }

    /** Its time means nothing. */
    @Benchmark
    @Label("at rest")
    public void bytes(Figure figure) {
        figure.bytesPerEntry = Arrays.stream(Maps.octave(entries, SIZES))
                .mapToDouble(size -> {
                    Object[] keys = Maps.keys("long", size);
                    Object first = filled(keys);
                    GraphStats.parseInstance(first); // The first walk adds to what the classes that it meets hold.
                    // What a second map adds leaves out the keys, and whatever else all maps share.
                    long one = GraphStats.parseInstance(first).totalSize();
                    return (double) (GraphStats.parseInstance(first, filled(keys))
                                            .totalSize()
                                    - one)
                            / size;
                })
                .average()
                .orElseThrow();
    }

    private Object filled(Object[] keys) {
        Map<Object, Object> filled = Maps.factory(map, "long").get();
        Arrays.stream(keys).forEach(key -> filled.put(key, key));
        return filled;
    }
}
