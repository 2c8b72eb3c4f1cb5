package dev.siphash.bench.report;

import dev.siphash.bench.report.Sample.Contender;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table of the manual, with one statistic in a cell. Its rows are whatever the section ran, so none is left out.
 *
 * @param filter a pattern that a contender's id must hold
 * @param column the parameter whose values head the columns
 * @param head a format for those heads
 */
public record Table(String title, Statistic statistic, String filter, String column, String head) {
    private static final String OVER = "over";

    /** Each is the median of the rounds. */
    public enum Statistic {
        NANOS,
        /** Adds a column with the bytes allocated in the first. */
        NANOS_AND_BYTES,
        MILLIS,
        /** A row for each rival. */
        RATIO,
        ALLOCATED,
        /** A row for each thing that the benchmark itself counts. */
        COUNTED
    }

    /** One figure. Its {@code heads} say which row it is in. */
    record Cell(Map<String, String> heads, String column, double value, String text, Contender contender) {}

    List<Cell> cells(Results results) {
        List<Cell> cells = new ArrayList<>();
        results.contenders()
                .filter(contender -> contender.role() == Sample.Role.USUAL)
                .filter(contender ->
                        Pattern.compile(filter).matcher(contender.id()).find())
                .sorted(Comparator.comparingInt(Contender::row))
                .forEach(contender -> figures(results, contender).forEach((detail, figure) -> {
                    Map<String, String> heads = new LinkedHashMap<>();
                    heads.put(title, statistic == Statistic.COUNTED ? detail : contender.label());
                    heads.putAll(contender.params());
                    String value = head(heads.remove(column));
                    if (statistic == Statistic.RATIO) {
                        heads.put(OVER, detail);
                    }
                    String text = statistic == Statistic.ALLOCATED
                            ? Format.whole(figure.median())
                            : Format.number(figure.median());
                    cells.add(new Cell(heads, value, figure.median(), text, contender));
                }));
        return cells;
    }

    /** One for each row that the contender has: by the name of a rival or a counter, if it can have several. */
    private Map<String, Spread> figures(Results results, Contender contender) {
        return switch (statistic) {
            case NANOS, NANOS_AND_BYTES -> only(results.figure(contender, Sample::best));
            case MILLIS -> only(results.figure(contender, sample -> sample.best() / 1e6));
            case ALLOCATED -> only(results.figure(contender, Sample::allocated));
            case RATIO -> results.ratios(contender);
            case COUNTED -> results.counted(contender);
        };
    }

    private static Map<String, Spread> only(Optional<Spread> figure) {
        return figure.map(spread -> Map.of("", spread)).orElse(Map.of());
    }

    /** Is empty if the run has no figure for it. A parameter that is the same in every row gets no column. */
    String markdown(Results results) {
        List<Cell> cells = cells(results);
        if (statistic == Statistic.NANOS_AND_BYTES && !cells.isEmpty()) {
            String first = cells.get(0).column();
            String name = "bytes allocated (" + first + ")";
            new Table(title, Statistic.ALLOCATED, filter, column, head)
                    .cells(results).stream()
                            .filter(cell -> cell.column().equals(first))
                            .forEach(cell -> cells.add(
                                    new Cell(cell.heads(), name, cell.value(), cell.text(), cell.contender())));
        }
        List<String> columns = cells.stream().map(Cell::column).distinct().toList();
        List<Map<String, String>> rows =
                cells.stream().map(Cell::heads).distinct().toList();
        List<String> shown = rows.stream()
                .flatMap(row -> row.keySet().stream())
                .distinct()
                .filter(name -> name.equals(title)
                        || name.equals(OVER)
                        || rows.stream().map(row -> row.get(name)).distinct().count() > 1)
                .toList();
        List<List<String>> lines = new ArrayList<>();
        lines.add(Stream.concat(shown.stream(), columns.stream()).toList());
        for (Map<String, String> row : rows) {
            Map<String, String> line = new HashMap<>(row);
            cells.stream()
                    .filter(cell -> cell.heads().equals(row))
                    .forEach(cell -> line.put(cell.column(), cell.text()));
            lines.add(lines.get(0).stream()
                    .map(name -> line.getOrDefault(name, ""))
                    .toList());
        }
        return cells.isEmpty() ? "" : Format.table(lines, shown.size());
    }

    private String head(String value) {
        return head.formatted(
                value != null && value.matches("[0-9]+") ? Format.whole(Double.parseDouble(value)) : value);
    }
}
