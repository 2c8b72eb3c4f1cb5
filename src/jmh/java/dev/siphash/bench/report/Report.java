package dev.siphash.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A run as Markdown with charts. */
public final class Report {
    private Report() {}

    /** Writes a page with every figure, and its charts, and returns the page. */
    public static Path write(Results results, List<Section> sections, Path directory) throws IOException {
        StringBuilder page = new StringBuilder();
        results.warnings().forEach(warning -> page.append("**" + Format.text(warning) + "**\n\n"));
        for (Section section : inRun(results, sections)) {
            Results own = results.sections().get(section.name());
            page.append("## " + section.name() + "\n\n"
                    + block(own, section.tables(), charts(own, section, directory, "!")));
        }
        page.append(Format.text(results.run().machine()) + "\n\n" + Listing.markdown(results));
        return Files.writeString(Files.createDirectories(directory).resolve("benchmarks.md"), page);
    }

    /**
     * Replaces this JDK's tables for the sections that were run, and returns their names. Where the README has a place
     * for a section, it gets the first table.
     */
    public static List<String> publish(Results results, List<Section> sections, Path project) throws IOException {
        List<Section> published = inRun(results, sections);
        if (published.isEmpty()) {
            throw new IllegalArgumentException("The last run was of no part, so it has no tables to publish");
        }
        Path docs = project.resolve("docs");
        String page = read(docs.resolve("benchmarks.md"));
        String readme = read(project.resolve("README.md"));
        for (Section section : published) {
            Results own = results.sections().get(section.name());
            String place = section.name() + ", JDK " + results.run().jdk();
            if (!page.contains(marker("begin", place))) {
                page += "\n" + marker("begin", place) + marker("end", place);
            }
            page = replace(page, place, block(own, section.tables(), charts(own, section, docs, "")));
            if (readme.contains(marker("begin", place))) {
                readme = replace(readme, place, block(own, section.tables().subList(0, 1), ""));
            }
        }
        Files.writeString(docs.resolve("benchmarks.md"), page);
        Files.writeString(project.resolve("README.md"), readme);
        return published.stream().map(Section::name).toList();
    }

    private static List<Section> inRun(Results results, List<Section> sections) {
        return sections.stream()
                .filter(section -> results.sections().containsKey(section.name()))
                .toList();
    }

    private static String block(Results results, List<Table> tables, String charts) {
        return Format.text(results.run().machine())
                + results.noise()
                        .map(noise -> " The control differed by " + Format.percent(noise) + ".")
                        .orElse("")
                + charts
                + results.failures().stream()
                        .map(failure -> " **Failed: " + Format.text(failure) + "**")
                        .collect(Collectors.joining())
                + "\n\n"
                + tables.stream().map(table -> table.markdown(results)).collect(Collectors.joining());
    }

    /** Writes them, and returns text that shows them if {@code prefix} is "!", and otherwise links to them. */
    private static String charts(Results results, Section section, Path directory, String prefix) throws IOException {
        StringBuilder links = new StringBuilder();
        Files.createDirectories(directory.resolve("charts"));
        try {
            for (Map.Entry<String, String> chart : Charts.of(results, section).entrySet()) {
                String file =
                        "charts/" + chart.getKey() + "-jdk" + results.run().jdk() + ".svg";
                Files.writeString(directory.resolve(file), chart.getValue());
                links.append(" " + prefix + "[The " + chart.getKey() + " chart](" + file + ").");
            }
        } catch (LinkageError | InternalError | RuntimeException e) { // What AWT throws on a server with no fonts.
            links.append(" The charts are missing. Drawing them needs a font installed: " + Format.text("" + e));
        }
        return links.toString();
    }

    private static String read(Path file) throws IOException {
        return Files.readString(file).replace("\r\n", "\n");
    }

    private static String marker(String side, String place) {
        return "<!-- " + side + " " + place + " -->\n";
    }

    private static String replace(String page, String place, String block) {
        int from = page.indexOf(marker("begin", place)) + marker("begin", place).length();
        int to = page.indexOf(marker("end", place), from);
        if (to < 0) {
            throw new IllegalArgumentException(
                    "A page lacks its line " + marker("end", place).strip());
        }
        return page.substring(0, from) + block + page.substring(to);
    }
}
