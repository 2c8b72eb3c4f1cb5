package dev.siphash.bench.report;

import java.util.Optional;
import java.util.stream.DoubleStream;

/** A figure over the rounds, each of which had JVMs of its own. */
record Spread(double median, double low, double high) {
    static Optional<Spread> of(DoubleStream figures) {
        double[] sorted =
                figures.filter(figure -> !Double.isNaN(figure)).sorted().toArray();
        int count = sorted.length;
        if (count == 0) {
            return Optional.empty();
        }
        return Optional.of(new Spread((sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0], sorted[count - 1]));
    }

    /** Has no range after a single round. */
    @Override
    public String toString() {
        return Format.number(median) + (low == high ? "" : " (" + Format.number(low) + "-" + Format.number(high) + ")");
    }
}
