package dev.siphash.bench.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * One table of the report.
 *
 * @param pattern selects measurements by name
 * @param columnParams the parameters that make the columns; any others go into the name of a row
 */
record Section(String title, String pattern, List<String> columnParams) {
    static final List<Section> ALL = List.of(
            of("Arrays", "ArrayBenchmark.*|Native\\.(sodium24|sip24|sip13)", "size"),
            of("Random lengths, from 0 up to a limit", "MixedLengthBenchmark.*", "maxSize"),
            of("Latency: each message depends on the last hash", "LatencyBenchmark.*", "size"),
            of("Two threads on one key", "SharedKeyBenchmark.*", "size"),
            of("Buffers and streams", "InputBenchmark.*", "size", "jvm"),
            of("Strings", "TextBenchmark.*", "text"),
            of("Longs", "LongsBenchmark.*"),
            of("Families", "(Family|Vector)Benchmark.*|NativeFamily.highway", "size"),
            of("MACs", "MacBenchmark.*", "size"),
            of("A fresh key for each message", "FreshKeyBenchmark.*"),
            of("Maps: get", "MapBenchmark.get", "keys", "entries"),
            of("Maps: miss", "MapBenchmark.miss", "keys", "entries"),
            of("Maps: put", "MapBenchmark.put", "keys", "entries"),
            of("Maps: a string off the wire", "MapBenchmark.getFresh", "entries"),
            of("Maps: colliding keys", "FloodBenchmark.*"),
            of("Maps: new maps, and a whole job", "(NewMap|Job)Benchmark.*", "map"),
            of("Maps: memory, in bytes and not ns", "Footprint.*", "map"));

    private static Section of(String title, String pattern, String... columnParams) {
        return new Section(title, pattern, List.of(columnParams));
    }

    /** Empty if the run has nothing for this section. */
    String markdown(Results results) {
        List<Measurement> selected = results.select(pattern);
        if (selected.isEmpty()) {
            return "";
        }
        Set<String> columns = new LinkedHashSet<>();
        Map<String, Map<String, Measurement>> rows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Measurement measurement : selected) {
            columns.add(column(measurement));
            rows.computeIfAbsent(row(measurement), unused -> new HashMap<>()).put(column(measurement), measurement);
        }
        List<String> head = new ArrayList<>(List.of(""));
        head.addAll(columns);
        boolean hasAllocation = !allocated(selected).isEmpty();
        if (hasAllocation) {
            head.add("B alloc");
        }
        StringBuilder table = new StringBuilder("#### " + title + "\n\n" + Format.head(head));
        rows.forEach((name, cells) -> {
            List<String> line = new ArrayList<>(List.of(name));
            columns.forEach(column -> line.add(cell(cells.get(column))));
            if (hasAllocation) {
                line.add(allocated(cells.values()));
            }
            table.append(Format.row(line));
        });
        return table + "\n";
    }

    private String column(Measurement measurement) {
        StringJoiner column = new StringJoiner(", ").setEmptyValue("ns");
        for (String param : columnParams) {
            String value = measurement.params().get(param);
            column.add(param.matches("size|maxSize") ? Format.size(Long.parseLong(value)) : Format.text(value));
        }
        return column.toString();
    }

    private String row(Measurement measurement) {
        StringJoiner row = new StringJoiner(", ").add(Format.text(measurement.label()));
        measurement.params().forEach((param, value) -> {
            if (!columnParams.contains(param)) {
                row.add(Format.text(value));
            }
        });
        return row.toString();
    }

    private static String cell(Measurement measurement) {
        if (measurement == null) {
            return "";
        }
        String spread = measurement.rounds().size() > 1 ? " +" + Math.round(100 * measurement.spread()) + "%" : "";
        return Format.number(measurement.value()) + spread;
    }

    /** The range over a row. At 1 MiB an iteration has so few operations that JMH's own garbage would show. */
    private static String allocated(Collection<Measurement> cells) {
        var bytes = cells.stream()
                .filter(cell -> !cell.has("size=1048576") && !Double.isNaN(cell.allocated()))
                .mapToLong(cell -> Math.round(cell.allocated()))
                .summaryStatistics();
        if (bytes.getCount() == 0) {
            return "";
        }
        return bytes.getMin() == bytes.getMax() ? "" + bytes.getMax() : bytes.getMin() + " to " + bytes.getMax();
    }
}
