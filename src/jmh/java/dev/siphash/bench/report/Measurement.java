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

    /** The median over rounds of each round's median, which one slow spell cannot move. */
    double value() {
        return StatUtils.percentile(roundValues(), 50);
    }

    /** Half the range of the rounds, as a share of the value. */
    double spread() {
        return (StatUtils.max(roundValues()) - StatUtils.min(roundValues())) / 2 / value();
    }

    /** Half the width of the mean's 99.9% confidence interval over all iterations, as JMH gives it. */
    double error() {
        return new ListStatistics(rounds.stream()
                        .flatMapToDouble(round -> Arrays.stream(round.values()))
                        .toArray())
                .getMeanErrorAt(0.999);
    }

    double allocated() {
        return StatUtils.percentile(
                rounds.stream().mapToDouble(Sample::allocated).toArray(), 50);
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

    private double[] roundValues() {
        return rounds.stream()
                .mapToDouble(round -> StatUtils.percentile(round.values(), 50))
                .toArray();
    }
}
