package dev.siphash.bench.report;

import dev.siphash.bench.report.Sample.Contender;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Every figure of a run, with its spread. */
public final class Listing {
    private static final String LEGEND = "Each figure is the median of the rounds, with the least and the greatest in"
            + " brackets. The best lap can miss every garbage collection; the mean of all laps cannot.";
    private static final List<String> HEAD = List.of("", "best ns", "mean ns", "allocated", "ratio of best ns");

    private Listing() {}

    public static String console(Results results) {
        StringBuilder text = new StringBuilder("\n");
        results.warnings().forEach(warning -> text.append(warning + "\n"));
        text.append(results.run().machine() + "\n" + LEGEND + "\n");
        tables(results).forEach((title, rows) -> {
            text.append("\n" + title + "\n");
            rows.forEach(row -> text.append("  %-52s %28s %11s %10s   %s%n".formatted(row.toArray())));
        });
        return text.toString();
    }

    static String markdown(Results results) {
        StringBuilder text = new StringBuilder("## Every figure\n\n" + LEGEND + "\n\n");
        tables(results)
                .forEach((title, rows) -> text.append("### " + Format.text(title) + "\n\n" + Format.table(rows, 1)));
        return text.toString();
    }

    /** A table for each section and set of parameters, but with the maps side by side. */
    private static Map<String, List<List<String>>> tables(Results results) {
        Map<String, List<List<String>>> tables = new LinkedHashMap<>();
        results.sections()
                .forEach((name, section) -> section.contenders().forEach(contender -> {
                    Map<String, String> params = new HashMap<>(contender.params());
                    params.remove("map");
                    tables.computeIfAbsent(name + Sample.describe(params), title -> new ArrayList<>(List.of(HEAD)))
                            .add(row(section, contender));
                }));
        return tables;
    }

    private static List<String> row(Results results, Contender contender) {
        String map = contender.params().containsKey("map") ? contender.params().get("map") + ", " : "";
        String role = switch (contender.role()) {
            case USUAL -> "";
            case CONTROL -> ", again";
            case OTHER_BUILD -> ", other build";
        };
        Map<String, Spread> counted = results.counted(contender);
        return List.of(
                map + contender.label() + role + (counted.isEmpty() ? "" : " " + counted),
                results.figure(contender, Sample::best).orElseThrow().toString(),
                Format.number(
                        results.figure(contender, Sample::mean).orElseThrow().median()),
                results.figure(contender, Sample::allocated)
                        .map(bytes -> Format.whole(bytes.median()))
                        .orElse("-"),
                results.ratios(contender).entrySet().stream()
                        .map(ratio -> ratio.getValue() + " of " + ratio.getKey())
                        .collect(Collectors.joining("; ")));
    }
}
