package dev.siphash.bench.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every measurement of a run as plain text, fastest first for each set of parameters. */
public final class ConsoleTable {
    private static final String ROW = "  %-40s %10s %10s %9s %8s %8s %8s%n";

    private ConsoleTable() {}

    public static String of(Results results) {
        Map<String, List<Measurement>> blocks = new LinkedHashMap<>();
        for (Measurement measurement : results.select(".*")) {
            Map<String, String> params = new LinkedHashMap<>(measurement.params());
            params.remove("map");
            String title = measurement.name().split("\\.")[0] + (params.isEmpty() ? "" : " " + params);
            blocks.computeIfAbsent(title, unused -> new ArrayList<>()).add(measurement);
        }
        StringBuilder table = new StringBuilder("\n" + results.method() + "\n");
        blocks.forEach((title, block) -> {
            table.append("\n" + title + "\n")
                    .append(ROW.formatted("", "best ns", "mean ns", "error", "MB/s", "B alloc", "x Guava"));
            double guava = block.stream()
                    .filter(measurement -> measurement.name().endsWith(".guava"))
                    .mapToDouble(Measurement::value)
                    .findAny()
                    .orElse(Double.NaN);
            block.sort(Comparator.comparingDouble(Measurement::value));
            block.forEach(measurement -> table.append(row(measurement, guava)));
        });
        return table.toString();
    }

    private static String row(Measurement measurement, double guava) {
        String map = measurement.params().get("map");
        double size = Double.parseDouble(measurement.params().getOrDefault("size", "NaN"));
        return ROW.formatted(
                measurement.label() + (map == null ? "" : ", " + map),
                Format.number(measurement.value()),
                Format.number(measurement.mean()),
                Format.number(measurement.error()),
                Format.number(size * 1000 / measurement.value()),
                Double.isNaN(measurement.allocated()) ? "-" : Math.round(measurement.allocated()),
                Format.ratio(guava / measurement.value()));
    }
}
