package dev.siphash.bench.report;

import com.google.gson.Gson;
import dev.siphash.bench.report.Sample.Contender;
import dev.siphash.bench.report.Sample.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run, read from JMH's JSON, with the figures that follow from it. */
public final class Results {
    private static final double CONTROL_TOLERANCE = 0.05;

    private final List<Saved> saved;
    private final Map<Contender, List<Sample>> rounds;

    private record Metric(double score, String scoreUnit, double[][] rawData) {}

    /** One of JMH's results with what the runner added, or else a {@code failure}. */
    private record Saved(
            Sample.Run run,
            Contender contender,
            String failure,
            Metric primaryMetric,
            Map<String, Metric> secondaryMetrics) {
        Sample sample() {
            double best = Arrays.stream(primaryMetric.rawData()[0]).min().orElseThrow();
            Map<String, Double> counted = new TreeMap<>();
            secondaryMetrics.forEach((name, metric) -> {
                if (metric.scoreUnit().equals("#")) { // JMH's score for a counter is the sum of the laps.
                    counted.put(
                            name, Arrays.stream(metric.rawData()[0]).average().orElseThrow());
                }
            });
            Metric bytes = secondaryMetrics.get("gc.alloc.rate.norm");
            // JMH's score is the mean, which one lap of few operations would swamp with JMH's own garbage.
            double allocated = bytes == null
                    ? Double.NaN
                    : Spread.of(Arrays.stream(bytes.rawData()[0])).orElseThrow().median();
            return new Sample(run, contender, best, primaryMetric.score(), allocated, counted);
        }
    }

    private Results(List<Saved> saved) {
        this.saved = saved;
        this.rounds = saved.stream()
                .filter(result -> result.failure() == null)
                .map(Saved::sample)
                .collect(Collectors.groupingBy(Sample::contender, LinkedHashMap::new, Collectors.toList()));
    }

    public static Results read(Path file) throws IOException {
        List<Saved> saved = List.of(new Gson().fromJson(Files.readString(file), Saved[].class));
        if (saved.isEmpty() || saved.get(0).run() == null) {
            throw new IllegalArgumentException(file + " holds no results of mvn -Pjmh verify");
        }
        return new Results(saved);
    }

    public List<String> failures() {
        return saved.stream()
                .map(Saved::failure)
                .filter(failure -> failure != null)
                .distinct()
                .toList();
    }

    Sample.Run run() {
        return saved.get(0).run();
    }

    /** By name, in the order of running. */
    Map<String, Results> sections() {
        return saved.stream()
                .collect(Collectors.groupingBy(
                        result -> result.run().section(),
                        LinkedHashMap::new,
                        Collectors.collectingAndThen(Collectors.toList(), Results::new)));
    }

    Stream<Contender> contenders() {
        return rounds.keySet().stream();
    }

    /** Its time over that of each rival in the run, by the rival's name. A second entry's rival is the first. */
    Map<String, Spread> ratios(Contender contender) {
        Map<String, Spread> ratios = new LinkedHashMap<>();
        for (String id : contender.role() == Role.USUAL ? contender.rivals() : List.of(contender.id())) {
            contenders()
                    .filter(rival -> rival.role() == Role.USUAL && rival.id().equals(id))
                    .forEach(rival -> ratio(contender, rival)
                            .ifPresent(ratio -> ratios.put(rival.params().getOrDefault("map", rival.label()), ratio)));
        }
        return ratios;
    }

    Optional<Spread> figure(Contender contender, ToDoubleFunction<Sample> figure) {
        return Spread.of(rounds.get(contender).stream().mapToDouble(figure));
    }

    /** What the benchmark itself counts, by names such as "bytes per entry". */
    Map<String, Spread> counted(Contender contender) {
        Map<String, Spread> counted = new TreeMap<>();
        for (String name : rounds.get(contender).get(0).counted().keySet()) {
            counted.put(
                    name.replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT),
                    figure(contender, sample -> sample.counted().get(name)).orElseThrow());
        }
        return counted;
    }

    /** Divides within each round that both ran in, so that a slow spell of the machine cancels. */
    private Optional<Spread> ratio(Contender contender, Contender over) {
        return Spread.of(rounds.get(contender).stream()
                .flatMapToDouble(sample -> rounds.get(over).stream()
                        .filter(divisor -> divisor.run().equals(sample.run()))
                        .mapToDouble(divisor -> sample.best() / divisor.best())));
    }

    /** The fraction by which the control's two times differ: the median, where it ran several cases. */
    Optional<Double> noise() {
        return Spread.of(contenders()
                        .filter(contender -> contender.role() == Role.CONTROL
                                && counted(contender).isEmpty())
                        .flatMap(control -> ratios(control).values().stream())
                        .mapToDouble(ratio -> Math.max(ratio.median(), 1 / ratio.median()) - 1))
                .map(Spread::median);
    }

    /** What a reader must know before any figure. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        sections()
                .forEach((name, section) -> section.noise()
                        .filter(noise -> noise > CONTROL_TOLERANCE)
                        .ifPresent(noise -> warnings.add("This run was too noisy: in " + name
                                + ", the control differed by " + Format.percent(noise) + ".")));
        failures().forEach(failure -> warnings.add("Failed: " + failure));
        return warnings;
    }
}
