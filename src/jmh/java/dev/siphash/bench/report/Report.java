package dev.siphash.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A run as Markdown with charts. */
public final class Report {
    private Report() {}

    /** Writes a page with every figure, and its charts, and returns the page. */
    public static Path write(Results results, Path directory) throws IOException {
        String markdown = summary(results, directory, "!") + Listing.markdown(results);
        return Files.writeString(directory.resolve("benchmarks.md"), markdown);
    }

    /** Replaces this JDK's part of the benchmarks page with the summary. */
    public static void publish(Results results, Path docs) throws IOException {
        Path page = docs.resolve("benchmarks.md");
        String begin = "<!-- begin JDK " + results.jdk() + " -->\n";
        String end = "<!-- end JDK " + results.jdk() + " -->\n";
        String old = Files.readString(page).replace("\r\n", "\n");
        if (!old.contains(begin)) {
            old += "\n" + begin + end;
        }
        String before = old.substring(0, old.indexOf(begin) + begin.length());
        Files.writeString(page, before + summary(results, docs, "") + old.substring(old.indexOf(end)));
    }

    /** Charts are shown if {@code linkPrefix} is "!", and otherwise linked. */
    private static String summary(Results results, Path directory, String linkPrefix) throws IOException {
        Files.createDirectories(directory.resolve("charts"));
        StringBuilder page = new StringBuilder();
        results.warnings().forEach(warning -> page.append("**" + Format.text(warning) + "**\n\n"));
        page.append("## JDK " + results.jdk() + "\n\n" + Format.text(results.machine()));
        try {
            for (Map.Entry<String, String> chart : Charts.all(results).entrySet()) {
                String file = "charts/" + chart.getKey() + "-jdk" + results.jdk() + ".svg";
                Files.writeString(directory.resolve(file), chart.getValue());
                page.append(" " + linkPrefix + "[The " + chart.getKey() + " chart](" + file + ").");
            }
        } catch (LinkageError | InternalError | RuntimeException e) { // What AWT throws on a server with no fonts.
            page.append(" The charts are missing. Drawing them needs a font installed: " + Format.text("" + e));
        }
        return page + "\n\n" + String.join("", new Summary(results).tables());
    }
}
