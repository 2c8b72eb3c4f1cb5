package dev.siphash.bench.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.bench.run.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** The report's logic, on made-up times. */
class ReportTest {
    private static final Contender RIVAL = new Contender("Gone.rival", Map.of(), "rival", "ns", List.of(), false);
    private static final Contender OURS =
            new Contender("Gone.ours", Map.of("p", "<b>|"), "ours", "ns", List.of(RIVAL.id()), false);

    private final List<Sample> samples = new ArrayList<>();
    private final Results results = new Results(17, "A machine.", samples, List.of());

    @TempDir
    Path folder;

    private void add(Contender contender, double... bestOfEachRound) {
        for (int i = 0; i < bestOfEachRound.length; i++) {
            samples.add(new Sample(contender, i + 1, bestOfEachRound[i], 777, 48));
        }
    }

    private static Set<Contender> plan(String name) {
        return Suite.plan(name, new OptionsBuilder().build()).keySet();
    }

    @Test
    void ratiosArePairedWithinARoundAndShowTheirSpread() throws IOException {
        add(OURS, 10, 40, 30, 1);
        add(RIVAL, 20, 50, 10);
        results.write(folder.resolve("saved"));
        String page = Files.readString(Report.write(Results.read(folder.resolve("saved")), folder));
        assertTrue(page.contains("| ours | 20.0 (1.00-40.0) | 777 | 48 | 0.80 (0.50-3.00) of rival |"), page);
        assertTrue(page.contains("### Gone p=\\<b\\>\\|\n"), page);
    }

    @ParameterizedTest
    @CsvSource({"104, false", "96, false", "106, true", "94, true"})
    void aControlThatDiffersByMoreThanFivePercentHeadsTheReport(double again, boolean noisy) throws IOException {
        add(RIVAL, 100, 100, 100);
        add(RIVAL.again(), again, again, 200);
        assertEquals(noisy, Files.readString(Report.write(results, folder)).startsWith("**This run was too noisy"));
        assertEquals(noisy, Listing.console(results).startsWith("\nThis run was too noisy"));
    }

    @Test
    void everyRunHasAControlAndAnUnknownNameIsRefused() {
        assertEquals(3, plan("full").stream().filter(Contender::isControl).count());
        assertEquals(
                1,
                plan("MapBenchmark.get").stream().filter(Contender::isControl).count());
        assertThrows(IllegalArgumentException.class, () -> plan("ArrayBenchmark.renamed"));
    }

    @Test
    void theFullSuiteHasEveryClassAndFillsEveryTableAndChart() throws IOException {
        plan("full").forEach(contender -> add(contender, 10, 11));
        List<String> classes = plan("full").stream().map(Contender::className).toList();
        plan(".").forEach(contender -> assertTrue(classes.contains(contender.className()), contender.id()));
        Charts.HASHES.forEach(series -> assertTrue(results.find(series.id(32)).isPresent(), series.label()));
        Charts.MAPS.forEach(series -> assertTrue(results.find(series.id(1000)).isPresent(), series.label()));
        assertEquals(Set.of("speed", "time", "flood"), Charts.all(results).keySet());
        assertEquals(6, new Summary(results).tables().size());

        Path page = Files.copy(Path.of("docs", "benchmarks.md"), folder.resolve("benchmarks.md"));
        for (int jdk : new int[] {17, 25, 17}) {
            Report.publish(new Results(jdk, "A machine.", samples, List.of()), folder);
        }
        List<String> lines = Files.readAllLines(page);
        assertFalse(lines.stream().anyMatch(line -> line.contains("| " + Summary.MISSING)), String.join("\n", lines));
        assertEquals(
                List.of("## JDK 17", "## JDK 25"),
                lines.stream().filter(line -> line.startsWith("## JDK")).toList());
    }
}
