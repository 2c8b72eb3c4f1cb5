package dev.siphash.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table of the template. The words of its corner, a row and a column together name the figure of a cell. */
record Table(Head corner, List<Head> columns, List<Head> rows, Results results) {
    /** Written as {@code label {words}}. */
    record Head(String label, String words) {
        static Head parse(String text) {
            String[] parts = text.split("[{}]");
            return new Head(parts[0].strip(), parts.length > 1 ? parts[1] : "");
        }
    }

    /** The first line has the corner and the columns, and each other line the head of a row. */
    static Table parse(String text, Results results) {
        List<String> lines = text.lines().map(line -> line.substring(1)).toList();
        List<Head> top =
                Arrays.stream(lines.get(0).split("\\|")).map(Head::parse).toList();
        List<Head> rows = lines.stream().skip(1).map(Head::parse).toList();
        return new Table(top.get(0), top.subList(1, top.size()), rows, results);
    }

    Optional<Figure> figure(int jdk, Head row, Head column) {
        String words = String.join(" ", corner.words, row.words, column.words);
        return results.find(jdk, Arrays.stream(words.strip().split(" +")).collect(Collectors.toSet()));
    }

    Stream<Head> emptyRows() {
        return rows.stream().filter(row -> cells(row).stream().allMatch(String::isEmpty));
    }

    /** Each JDK has all the columns, and a row with no figure is left out. */
    String markdown() {
        List<String> top = results.jdks.stream()
                .flatMap(jdk -> columns.stream().map(column -> column.label + ", JDK " + jdk))
                .toList();
        StringBuilder text = new StringBuilder(line(corner, top) + "\n|---|" + "--:|".repeat(top.size()));
        List<Head> empty = emptyRows().toList();
        rows.stream().filter(row -> !empty.contains(row)).forEach(row -> text.append("\n" + line(row, cells(row))));
        return empty.size() == rows.size() ? "Not measured." : text.toString();
    }

    private List<String> cells(Head row) {
        List<String> cells = new ArrayList<>();
        for (int jdk : results.jdks) {
            columns.forEach(column ->
                    cells.add(figure(jdk, row, column).map(Figure::toString).orElse("")));
        }
        return cells;
    }

    private static String line(Head head, List<String> cells) {
        return "| " + head.label + " | " + String.join(" | ", cells) + " |";
    }
}
