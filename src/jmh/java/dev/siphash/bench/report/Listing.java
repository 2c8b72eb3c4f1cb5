package dev.siphash.bench.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;

/** Every figure of a run. It names no benchmark, so none can be left out. */
public final class Listing {
    private static final String LEGEND = "Each figure is the median of the rounds, with the least and the greatest in"
            + " brackets. The best lap can miss every garbage collection; the mean of all laps cannot.";

    private Listing() {}

    public static String console(Results results) {
        StringBuilder text = new StringBuilder("\n");
        results.warnings().forEach(warning -> text.append(warning + "\n"));
        text.append(results.machine() + "\n" + LEGEND + "\n");
        tables(results).forEach((title, rows) -> {
            text.append("\n" + title + "\n");
            rows.forEach(row -> text.append("  %-44s %28s %11s %10s   %s%n".formatted(row.toArray())));
        });
        return text.toString();
    }

    static String markdown(Results results) {
        StringBuilder text = new StringBuilder("## Every figure\n\n" + LEGEND + "\n\n");
        tables(results)
                .forEach((title, rows) -> text.append("### " + Format.text(title) + "\n\n" + Format.table(rows)));
        return text.toString();
    }

    /** A table for each class and set of parameters, but with the maps side by side. */
    private static Map<String, List<List<String>>> tables(Results results) {
        Map<String, List<List<String>>> tables = new LinkedHashMap<>();
        for (Contender contender : results.contenders()) {
            Map<String, String> params = new HashMap<>(contender.params());
            params.remove("map");
            String unit = contender.unit();
            List<String> head = List.of("", "best " + unit, "mean " + unit, "allocated", "ratio of best " + unit);
            tables.computeIfAbsent(Contender.id(contender.className(), params), title -> new ArrayList<>(List.of(head)))
                    .add(row(results, contender));
        }
        return tables;
    }

    private static List<String> row(Results results, Contender contender) {
        String id = contender.id();
        StringJoiner ratios = new StringJoiner("; ");
        for (String rivalId : contender.rivals()) {
            results.ratio(id, rivalId).ifPresent(ratio -> {
                Contender rival = results.find(rivalId).orElseThrow();
                ratios.add(ratio + " of " + rival.params().getOrDefault("map", rival.label()));
            });
        }
        String map = contender.params().get("map");
        return List.of(
                (map == null ? "" : map + ", ") + contender.label(),
                figure(results, id, Sample::best).toString(),
                Format.number(figure(results, id, Sample::mean).median()),
                Format.whole(figure(results, id, Sample::allocated).high()),
                ratios.toString());
    }

    private static Spread figure(Results results, String id, ToDoubleFunction<Sample> figure) {
        return results.figure(id, figure).orElseThrow();
    }
}
