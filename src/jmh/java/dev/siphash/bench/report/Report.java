package dev.siphash.bench.report;

import dev.siphash.bench.report.Table.Head;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in the template of the results page. Its paragraphs are copied, except for a {@link Table}, and an image
 * followed by the words of a column in braces, which is a {@link Chart} of that column of the table before it.
 */
public final class Report {
    private static final Pattern IMAGE = Pattern.compile("(!\\[(.*)]\\((.*)\\)) \\{(.*)}");
    private static final Pattern HEADLINE = Pattern.compile("(?s)<!-- begin headline.*<!-- end headline[^>]*>");

    private final Map<String, String> files = new HashMap<>();
    private final List<String> emptyRows = new ArrayList<>();

    private Report(String template, Path folder) throws IOException {
        Results results = new Results(folder);
        String machine = Files.readString(folder.resolve("machine.txt")).strip();
        String setting = machine + ", JDK " + String.join(" and ", results.versions);
        List<String> paragraphs = new ArrayList<>();
        Table table = null;
        for (String paragraph : template.strip().replace("{machine}", setting).split("\\R\\R")) {
            Matcher image = IMAGE.matcher(paragraph);
            if (paragraph.startsWith("|")) {
                table = Table.parse(paragraph, results);
                table.emptyRows().map(Head::label).forEach(emptyRows::add);
                paragraphs.add(table.markdown());
            } else if (image.matches()) {
                files.put(image.group(3), Chart.svg(image.group(2), table, new Head("", image.group(4))));
                paragraphs.add(image.group(1));
            } else {
                paragraphs.add(paragraph);
            }
        }
        files.put("results.md", String.join("\n\n", paragraphs) + "\n");
    }

    /** Takes the template and the folder of JSON, where it writes the page unless given a checkout to publish in. */
    public static void main(String... args) throws IOException {
        Path folder = Path.of(args[1]);
        Report report = new Report(Files.readString(Path.of(args[0])), folder);
        if (args.length > 2) {
            report.publish(Path.of(args[2]));
        } else {
            report.writeTo(folder);
        }
    }

    private void publish(Path checkout) throws IOException {
        if (!emptyRows.isEmpty()) {
            throw new IllegalStateException("Nothing was published, since these rows have no figure: " + emptyRows);
        }
        Path readme = checkout.resolve("README.md");
        Matcher old = HEADLINE.matcher(Files.readString(readme));
        Matcher fresh = HEADLINE.matcher(files.get("results.md"));
        if (!old.find() || !fresh.find()) {
            throw new IllegalStateException("The README and the template each need the headline's two comments");
        }
        writeTo(checkout.resolve("docs"));
        Files.writeString(readme, old.replaceFirst(Matcher.quoteReplacement(fresh.group())));
    }

    private void writeTo(Path folder) throws IOException {
        Files.createDirectories(folder.resolve("charts"));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
        System.out.println("Wrote " + folder.resolve("results.md"));
    }
}
