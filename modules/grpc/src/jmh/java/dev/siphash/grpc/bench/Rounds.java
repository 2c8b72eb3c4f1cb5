package dev.siphash.grpc.bench;

import dev.siphash.grpc.bench.UnaryBenchmark.Contender;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs the contenders in turn, each in a new JVM, so that a machine whose speed drifts favours none of them. Takes the
 * number of rounds, and then any JMH options.
 */
public final class Rounds {
    private Rounds() {}

    public static void main(String[] args) throws CommandLineOptionException, RunnerException {
        int rounds = Integer.parseInt(args[0]);
        if (rounds < 1) {
            throw new IllegalArgumentException("There must be at least one round");
        }
        Options given = new CommandLineOptions(Arrays.copyOfRange(args, 1, args.length));
        Contender[] contenders = Contender.values();
        double[][] micros = new double[contenders.length][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int turn = 0; turn < contenders.length; turn++) {
                Contender contender = contenders[(round + turn) % contenders.length];
                double time = measure(contender, given);
                micros[contender.ordinal()][round] = time;
                System.out.printf(Locale.ROOT, "round %d of %d, %s: %.1f us%n", round + 1, rounds, contender, time);
            }
        }

        System.out.printf(
                "%nJDK %s, %d processors%n%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors());
        System.out.println(
                "| call | median, microseconds | fastest to slowest round | times plaintext |\n|---|---|---|---|");
        double[] plain = micros[Contender.PLAINTEXT.ordinal()];
        for (Contender contender : contenders) {
            double[] times = micros[contender.ordinal()];
            double[] sorted = Arrays.stream(times).sorted().toArray();
            double[] ratios = IntStream.range(0, rounds)
                    .mapToDouble(i -> times[i] / plain[i])
                    .sorted()
                    .toArray();
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f | %.1f to %.1f | %.2f |%n",
                    contender,
                    median(sorted),
                    sorted[0],
                    sorted[rounds - 1],
                    median(ratios));
        }
    }

    private static double measure(Contender contender, Options given) throws RunnerException {
        Options options = new OptionsBuilder()
                .parent(given)
                .include(UnaryBenchmark.class.getName())
                .param("contender", contender.name())
                .verbosity(given.verbosity().orElse(VerboseMode.SILENT))
                .shouldFailOnError(true)
                .build();
        return new Runner(options).runSingle().getPrimaryResult().getScore();
    }

    private static double median(double[] sorted) {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
