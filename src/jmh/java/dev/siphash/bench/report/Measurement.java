package dev.siphash.bench.report;

import dev.siphash.bench.Label;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.StatUtils;
import org.openjdk.jmh.util.ListStatistics;

/** All the rounds of one benchmark with one set of parameters. */
record Measurement(String name, Map<String, String> params, List<Sample> rounds) {
    private static final Map<String, String> OTHER_LABELS = Map.of(
            "sodium24", "C: libsodium SipHash-2-4",
            "sip24", "C++: libhighwayhash SipHash-2-4",
            "sip13", "C++: libhighwayhash SipHash-1-3",
            "highway", "C++: libhighwayhash HighwayHash-64",
            "bytes", "bytes an entry");

    /** The best iteration. Other work on the machine only ever adds time, often for longer than a whole fork. */
    double value() {
        return iterations().getMin();
    }

    double median() {
        return iterations().getPercentile(50);
    }

    /** How much slower the median iteration was, as a share of the best. */
    double spread() {
        return median() / value() - 1;
    }

    double mean() {
        return iterations().getMean();
    }

    /** Half the width of the mean's 99.9% confidence interval, as JMH gives it. */
    double error() {
        return iterations().getMeanErrorAt(0.999);
    }

    /** In the worst round. */
    double allocated() {
        return StatUtils.max(rounds.stream().mapToDouble(Sample::allocated).toArray());
    }

    /** Whether each {@code name=value} holds. */
    boolean has(String... conditions) {
        return Arrays.stream(conditions)
                .map(condition -> condition.split("="))
                .allMatch(pair -> pair[1].equals(params.get(pair[0])));
    }

    String label() {
        String[] parts = name.split("\\.");
        if (!parts[0].endsWith("Benchmark")) {
            return OTHER_LABELS.get(parts[1]);
        }
        try {
            Label label = Class.forName("dev.siphash.bench." + parts[0])
                    .getMethod(parts[1])
                    .getAnnotation(Label.class);
            return label == null ? name : label.value();
        } catch (ReflectiveOperationException sinceRenamed) {
            return name;
        }
    }

    private ListStatistics iterations() {
        return new ListStatistics(rounds.stream()
                .flatMapToDouble(round -> Arrays.stream(round.values()))
                .toArray());
    }
}
