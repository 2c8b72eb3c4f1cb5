package dev.siphash.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Lookups and insertions with honest keys, in a random order. */
@State(Scope.Thread)
@Fork(jvmArgsAppend = "-Xmx1g")
public class MapBenchmark {
    private static final int PUTS = 1_000_000;

    @Param({"string", "long", "record"})
    public String keys;

    @Param({"16", "65536", "1000000"})
    public int entries;

    @Param({"SipHashMap", "HashMap", "TreeMap", "fastutil", "ConcurrentSipHashMap", "ConcurrentHashMap"})
    public String map;

    private Supplier<Map<Object, Object>> factory;
    private Map<Object, Object> filled;
    private Object[] present;
    private Object[] absent;
    private byte[][] encoded;
    private int next;

    @Setup
    public void setUp() {
        Object[] all = Inputs.shuffled(Maps.keys(keys, 2 * entries));
        factory = Maps.factory(map);
        filled = factory.get();
        Arrays.stream(all, 0, entries).forEach(key -> filled.put(key, key));
        present = Inputs.shuffled(Arrays.copyOf(all, entries));
        absent = Arrays.copyOfRange(all, entries, all.length);
        if (keys.equals("string")) {
            encoded = Arrays.stream(present)
                    .map(key -> ((String) key).getBytes(UTF_8))
                    .toArray(byte[][]::new);
        }
    }

    private int next() {
        next = next + 1 == entries ? 0 : next + 1;
        return next;
    }

    /** The very objects that were put, with any hashCode cached: the best case for HashMap. */
    @Benchmark
    @Label("get")
    public Object get() {
        return filled.get(present[next()]);
    }

    /** For string keys only. */
    @Benchmark
    @Label("decode a string and get")
    public Object getFresh() {
        return filled.get(new String(encoded[next()], UTF_8));
    }

    @Benchmark
    @Label("miss")
    public Object miss() {
        return filled.get(absent[next()]);
    }

    /** Fills maps from empty, so the time includes growing. */
    @Benchmark
    @OperationsPerInvocation(PUTS)
    @Label("put")
    public Object put() {
        Map<Object, Object> growing = null;
        for (int done = 0; done < PUTS; done += entries) {
            growing = factory.get();
            for (int i = 0, end = Math.min(entries, PUTS - done); i < end; i++) {
                growing.put(present[i], this);
            }
        }
        return growing;
    }
}
