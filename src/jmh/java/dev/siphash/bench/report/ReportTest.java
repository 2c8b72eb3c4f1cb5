package dev.siphash.bench.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final String BLOCK = "<!-- begin headline -->\n\n%s\n\n<!-- end headline -->";
    private static final String RUN = """
            [{"benchmark": "a.b.Hash.%s", "jdkVersion": "%s", "params": {"size": "8"}, "secondaryMetrics": {},
              "primaryMetric": {"scoreUnit": "%s", "rawData": [%s]}}]""";

    @TempDir
    Path folder;

    @BeforeEach
    void writeInputs() throws IOException {
        String table = "| ns {Hash ns/op} | 8 B {size=8}\n| ours {ours}\n| theirs {theirs}";
        Files.writeString(
                folder.resolve("template"),
                BLOCK.formatted("{machine}\n\n" + table) + "\n\n![Times](charts/a.svg) {size=8}");
        Files.writeString(folder.resolve("machine.txt"), "A $5 CPU\n");
        Files.writeString(folder.resolve("README.md"), "Before\n" + BLOCK.formatted("old") + "\nAfter\n");
        for (String scores : new String[] {"[990, 1010]", "[1000, 1000]", "[980, 1020]"}) {
            measured("ours", "17.0.1", "ns/op", scores);
        }
    }

    /** Student's t is 6.869 for six values, so deviations of 14.1 and 0.894 give errors of 39.7 and 2.51. */
    @Test
    void mergesJvmsAndMarksWhatSupportsNoClaim() throws IOException {
        measured("ours", "25", "ns/op", "[1.5, 1.5, 1.5], [1.5]");
        measured("theirs", "25", "ns/op", "[20, 22], [20, 22], [21, 21]");
        publish();
        String block = BLOCK.formatted("""
                A $5 CPU, JDK 17.0.1 and 25

                | ns | 8 B, JDK 17 | 8 B, JDK 25 |
                |---|--:|--:|
                | ours | 1,000 ±4% | 1.50 ±0% † |
                | theirs |  | 21.0 ±12% † |""");
        assertEquals("Before\n" + block + "\nAfter\n", Files.readString(folder.resolve("README.md")));
        assertEquals(block + "\n\n![Times](charts/a.svg)\n", Files.readString(folder.resolve("docs/results.md")));
        assertTrue(Files.readString(folder.resolve("docs/charts/a.svg")).contains(">theirs<"));
    }

    @Test
    void publishesNothingIfARowHasNoFigureInItsUnit() throws IOException {
        measured("theirs", "17.0.1", "us/op", "[1, 1, 1]");
        assertTrue(assertThrows(IllegalStateException.class, this::publish)
                .getMessage()
                .contains("[theirs]"));
        assertFalse(Files.exists(folder.resolve("docs")));
    }

    private void measured(String method, String jdk, String unit, String scores) throws IOException {
        Files.writeString(Files.createTempFile(folder, "run", ".json"), RUN.formatted(method, jdk, unit, scores));
    }

    private void publish() throws IOException {
        Report.main(folder.resolve("template").toString(), folder.toString(), folder.toString());
    }
}
