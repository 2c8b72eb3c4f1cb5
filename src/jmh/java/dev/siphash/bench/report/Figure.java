package dev.siphash.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Locale;
import org.openjdk.jmh.util.ListStatistics;

/** One cell: the iterations of all its JVMs, with the score and the error that JMH would print for so many forks. */
final class Figure {
    private static final double CONFIDENCE = 0.999;
    private static final double LARGEST_ERROR = 0.1;
    private static final int FEWEST_JVMS = 3;
    private static final int DIGITS = 3;

    private final ListStatistics iterations = new ListStatistics();
    private int jvms;

    void addJvm(double[] scores) {
        Arrays.stream(scores).forEach(iterations::addValue);
        jvms++;
    }

    double mean() {
        return iterations.getMean();
    }

    /** NaN for fewer than three iterations. */
    double error() {
        return iterations.getMeanErrorAt(CONFIDENCE);
    }

    @Override
    public String toString() {
        BigDecimal rounded = BigDecimal.valueOf(mean()).round(new MathContext(DIGITS));
        int decimals = Math.max(0, DIGITS - rounded.precision() + rounded.scale());
        String text = String.format(Locale.ROOT, "%,." + decimals + "f", rounded);
        double share = error() / mean();
        String error = Double.isNaN(share) ? "" : " ±" + (long) Math.ceil(100 * share) + "%";
        return text + error + (share <= LARGEST_ERROR && jvms >= FEWEST_JVMS ? "" : " †");
    }
}
