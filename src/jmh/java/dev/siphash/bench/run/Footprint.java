package dev.siphash.bench.run;

import dev.siphash.bench.Maps;
import dev.siphash.bench.report.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.openjdk.jol.info.GraphLayout;

/** Bytes for each entry of a map, keys and values aside, by JOL. */
final class Footprint {
    private Footprint() {}

    /** Averages over 32 sizes spread evenly in the logarithm from 256 to 65,536, so that no load factor is favoured. */
    static List<Sample> measure() {
        List<Sample> samples = new ArrayList<>();
        for (String name :
                List.of("SipHashMap", "HashMap", "TreeMap", "fastutil", "ConcurrentSipHashMap", "ConcurrentHashMap")) {
            double mean = IntStream.range(0, 32)
                    .mapToDouble(step -> bytesPerEntry(name, (int) (256 * Math.pow(2, (step + 0.5) / 4))))
                    .average()
                    .orElseThrow();
            samples.add(new Sample("Footprint.bytes", Map.of("map", name), new double[] {mean}, Double.NaN));
        }
        return samples;
    }

    private static double bytesPerEntry(String name, int entries) {
        Map<Object, Object> map = Maps.factory(name).get();
        for (long i = 0; i < entries; i++) {
            Long key = i;
            map.put(key, key);
        }
        GraphLayout layout = GraphLayout.parseInstance(map);
        return (double) (layout.totalSize() - layout.getClassSizes().count(Long.class)) / entries;
    }
}
