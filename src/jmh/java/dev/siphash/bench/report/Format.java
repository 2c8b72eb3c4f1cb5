package dev.siphash.bench.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Numbers and text as the reports write them, whatever the locale. */
final class Format {
    private Format() {}

    static String number(double value) {
        String format = value > 0 && value < 0.1 ? "%.2g" : value < 9.995 ? "%.2f" : value < 99.95 ? "%.1f" : "%,.0f";
        return String.format(Locale.ROOT, format, value);
    }

    static String whole(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }

    static String percent(double fraction) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
    }

    /** Keeps a parameter that the user typed from being read as Markdown or HTML. */
    static String text(String value) {
        return value.replaceAll("[\\\\|<>&*`\\[\\]]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})", "\\\\$0");
    }

    /** The first row is the head. The first {@code textColumns} are set to the left, and the figures to the right. */
    static String table(List<List<String>> rows, int textColumns) {
        StringBuilder table = new StringBuilder();
        for (List<String> row : rows) {
            boolean isHead = table.isEmpty();
            table.append(row.stream().map(Format::text).collect(Collectors.joining(" | ", "| ", " |\n")));
            table.append(isHead ? "|---".repeat(textColumns) + "|--:".repeat(row.size() - textColumns) + "|\n" : "");
        }
        return table + "\n";
    }
}
