package dev.siphash.bench;

import dev.siphash.collect.SipHashMap;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Getting one of 65,536 records of the same size, which either all have one hashCode or do not. */
@State(Scope.Thread)
public class FloodBenchmark {
    private static final int BITS = 16;

    private final Map<Name, Name> honestMap = new SipHashMap<>();
    private final Map<Name, Name> floodedMap = new SipHashMap<>();
    private final Name[] honest = fill(honestMap, "Ab");
    private final Name[] colliding = fill(floodedMap, "BB");
    private int next;

    private record Name(String text) {}

    /** "Aa" and "BB" have the same hashCode, and "Aa" and "Ab" do not. */
    private static Name[] fill(Map<Name, Name> map, String other) {
        for (int i = 0; i < 1 << BITS; i++) {
            StringBuilder text = new StringBuilder();
            for (int bit = 0; bit < BITS; bit++) {
                text.append((i >> bit & 1) == 0 ? "Aa" : other);
            }
            Name name = new Name(text.toString());
            map.put(name, name);
        }
        return Inputs.shuffled(map.keySet().toArray(Name[]::new));
    }

    @Benchmark
    @Label("honest records")
    public Object honest() {
        return honestMap.get(honest[next++ & (honest.length - 1)]);
    }

    @Benchmark
    @Label("colliding records")
    public Object colliding() {
        return floodedMap.get(colliding[next++ & (colliding.length - 1)]);
    }
}
