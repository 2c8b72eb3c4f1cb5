package dev.siphash.bench;

import dev.siphash.collect.ConcurrentSipHashMap;
import dev.siphash.collect.SipHashMap;
import it.unimi.dsi.fastutil.objects.Object2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The maps and keys that the map benchmarks compare. */
public final class Maps {
    /** Comparable for TreeMap's sake. */
    record Route(String host, int port) implements Comparable<Route> {
        @Override
        public int compareTo(Route other) {
            int byHost = host.compareTo(other.host);
            return byHost != 0 ? byHost : Integer.compare(port, other.port);
        }
    }

    private Maps() {}

    public static Supplier<Map<Object, Object>> factory(String name) {
        return switch (name) {
            case "SipHashMap" -> SipHashMap::new;
            case "HashMap" -> HashMap::new;
            case "TreeMap" -> TreeMap::new;
            case "fastutil" -> Object2ObjectOpenHashMap::new;
            case "ConcurrentSipHashMap" -> ConcurrentSipHashMap::new;
            case "ConcurrentHashMap" -> ConcurrentHashMap::new;
            default -> throw new IllegalArgumentException("Unknown map: " + name);
        };
    }

    static Object[] keys(String kind, int count) {
        SplittableRandom random = new SplittableRandom(1);
        return switch (kind) {
            case "string" -> Inputs.words(count);
            case "long" -> random.longs(count).boxed().toArray();
            case "record" ->
                Arrays.stream(Inputs.words(count))
                        .map(word -> new Route(word, random.nextInt(65536)))
                        .toArray();
            default -> throw new IllegalArgumentException("Unknown kind of key: " + kind);
        };
    }
}
