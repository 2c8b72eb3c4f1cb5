package dev.siphash.bench.report;

import java.util.List;
import java.util.Locale;

/** Numbers and text as the reports write them, whatever the locale. */
final class Format {
    private Format() {}

    static String number(double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, value < 99.95 ? "%.1f" : "%,.0f", value);
    }

    static String ratio(double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, "%.2f", value);
    }

    static String size(long bytes) {
        if (bytes >= 1 << 20 && bytes % (1 << 20) == 0) {
            return (bytes >> 20) + " MiB";
        }
        return bytes + " B";
    }

    /** Keeps a parameter that the user typed from being read as Markdown or HTML. */
    static String text(String value) {
        return value.replaceAll("[\\\\|<>&*_`\\[\\]]", "\\\\$0");
    }

    static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    /** A table's head, with the first column to the left and the others to the right. */
    static String head(List<String> cells) {
        return row(cells) + "|---" + "|--:".repeat(cells.size() - 1) + "|\n";
    }
}
