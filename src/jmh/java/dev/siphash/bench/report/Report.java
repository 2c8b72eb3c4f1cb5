package dev.siphash.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A run as Markdown with charts. */
public final class Report {
    private Report() {}

    /** Writes a page and its charts, and returns the page. */
    public static Path write(Results results, Path directory) throws IOException {
        String markdown = markdown(results, directory);
        return Files.writeString(directory.resolve("benchmarks.md"), markdown);
    }

    /** Replaces this JDK's part of the benchmarks page. */
    public static void publish(Results results, Path docs) throws IOException {
        Path page = docs.resolve("benchmarks.md");
        String begin = "<!-- begin JDK " + results.jdk() + " -->\n";
        String end = "<!-- end JDK " + results.jdk() + " -->\n";
        String old = Files.readString(page);
        if (!old.contains(begin)) {
            old += "\n" + begin + end;
        }
        String before = old.substring(0, old.indexOf(begin) + begin.length());
        Files.writeString(page, before + markdown(results, docs) + old.substring(old.indexOf(end)));
    }

    private static String markdown(Results results, Path directory) throws IOException {
        Files.createDirectories(directory.resolve("charts"));
        StringBuilder page = new StringBuilder("### JDK " + results.jdk() + "\n\n");
        page.append(Format.text(results.method()))
                .append(" Times are ns for one operation: the best iteration, + how much slower the median was.\n\n");
        if (results.select("Native.*").isEmpty()) {
            page.append("The C figures are missing. They come with the `peers` and `families` suites, where g++,")
                    .append(" libsodium and libhighwayhash are installed.\n\n");
        }
        page.append(Targets.markdown(results));
        if (!results.select("ArrayBenchmark.guava").isEmpty()) {
            page.append(charts(results, directory));
        }
        Section.ALL.forEach(section -> page.append(section.markdown(results)));
        return page.toString();
    }

    private static String charts(Results results, Path directory) throws IOException {
        String time = "charts/time-jdk" + results.jdk() + ".svg";
        String speed = "charts/speed-jdk" + results.jdk() + ".svg";
        try {
            Files.writeString(directory.resolve(time), Charts.timeAgainstSize(results));
            Files.writeString(directory.resolve(speed), Charts.speedOverGuava(results));
        } catch (LinkageError | InternalError | RuntimeException e) { // What AWT throws on a server with no fonts.
            return "The charts are missing. Drawing them needs a font installed: " + Format.text("" + e) + "\n\n";
        }
        return "![Time against size](" + time + ")\n\n![Speed over Guava](" + speed + ")\n\n";
    }
}
