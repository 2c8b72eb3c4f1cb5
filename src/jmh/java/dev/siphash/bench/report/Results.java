package dev.siphash.bench.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A run, with the figures that follow from it. Contenders are named by {@link Contender#id()}. */
public record Results(int jdk, String machine, List<Sample> samples, List<String> failures) {
    private static final double CONTROL_TOLERANCE = 0.05;
    private static final Gson GSON =
            new GsonBuilder().serializeSpecialFloatingPointValues().create();

    public static Results read(Path file) throws IOException {
        return GSON.fromJson(Files.readString(file), Results.class);
    }

    public void write(Path file) throws IOException {
        Files.writeString(file, GSON.toJson(this));
    }

    List<Contender> contenders() {
        return samples.stream().map(Sample::contender).distinct().toList();
    }

    Optional<Contender> find(String id) {
        return rounds(id).findFirst().map(Sample::contender);
    }

    Optional<Spread> figure(String id, ToDoubleFunction<Sample> figure) {
        return Spread.of(rounds(id).mapToDouble(figure));
    }

    /** Divides within each round that both ran in, so that a slow spell of the machine cancels. */
    Optional<Spread> ratio(String id, String overId) {
        List<Sample> divisors = rounds(overId).toList();
        return Spread.of(rounds(id)
                .flatMapToDouble(sample -> divisors.stream()
                        .filter(divisor -> divisor.round() == sample.round())
                        .mapToDouble(divisor -> sample.best() / divisor.best())));
    }

    /** What a reader must know before any figure. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (Contender control :
                contenders().stream().filter(Contender::isControl).toList()) {
            String twin = control.rivals().get(0);
            ratio(control.id(), twin)
                    .filter(ratio -> Math.max(ratio.median(), 1 / ratio.median()) > 1 + CONTROL_TOLERANCE)
                    .ifPresent(ratio -> warnings.add("This run was too noisy: " + twin + ", entered twice, took "
                            + ratio + " times its own time."));
        }
        failures.stream().distinct().forEach(failure -> warnings.add("Failed: " + failure));
        return warnings;
    }

    private Stream<Sample> rounds(String id) {
        String name = id.split(" ")[0];
        return samples.stream()
                .filter(sample -> sample.contender().name().equals(name)
                        && sample.contender().id().equals(id));
    }
}
