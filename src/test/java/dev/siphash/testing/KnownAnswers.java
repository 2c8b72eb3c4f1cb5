package dev.siphash.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Tags from other programs: the project's own file, and any in the folder that {@code siphash.vectors} names. */
public final class KnownAnswers {
    public record Row(String algorithm, byte[] secret, byte[] message, byte[] tag, String source) {}

    public static final List<Row> ALL = read();

    private KnownAnswers() {}

    private static List<Row> read() {
        try (InputStream own = KnownAnswers.class.getResourceAsStream("/known-answers.tsv")) {
            List<Row> rows = new ArrayList<>(parse(new String(own.readAllBytes(), UTF_8)));
            String folder = System.getProperty("siphash.vectors", "");
            if (!folder.isEmpty()) {
                try (var files = Files.newDirectoryStream(Path.of(folder), "*.tsv")) {
                    for (Path file : files) {
                        rows.addAll(parse(Files.readString(file)));
                    }
                }
            }
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Row> parse(String table) {
        return table.lines()
                .skip(1)
                .map(line -> line.split("\t"))
                .map(cell -> new Row(cell[0], Keys.hex(cell[1]), Keys.hex(cell[2]), Keys.hex(cell[3]), cell[4]))
                .toList();
    }
}
