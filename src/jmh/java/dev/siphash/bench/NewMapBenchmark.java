package dev.siphash.bench;

import java.util.Map;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The cost of a new map. SipHashMap draws its secret at the first put, so that is measured too. */
@State(Scope.Thread)
public class NewMapBenchmark {
    @Param({"SipHashMap", "HashMap", "TreeMap", "fastutil", "ConcurrentSipHashMap", "ConcurrentHashMap"})
    public String map;

    private Supplier<Map<Object, Object>> factory;

    @Setup
    public void setUp() {
        factory = Maps.factory(map);
    }

    @Benchmark
    @Label("new and empty")
    public Object empty() {
        return factory.get();
    }

    @Benchmark
    @Label("new, with one entry")
    public Object firstPut() {
        Map<Object, Object> made = factory.get();
        made.put("name", this);
        return made;
    }
}
