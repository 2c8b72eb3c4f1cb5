package dev.siphash.bench.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import dev.siphash.bench.report.Listing;
import dev.siphash.bench.report.Report;
import dev.siphash.bench.report.Results;
import dev.siphash.bench.report.Sample.Role;
import dev.siphash.bench.report.Section;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.runner.options.CommandLineOptions;

/** From JMH's JSON to the manual, on made-up times. */
class ReportTest {
    private static final int JDK = Runtime.version().feature();

    @TempDir
    Path project;

    private Path page;
    private Path readme;
    private Log log;

    @BeforeEach
    void copyTheManual() throws IOException {
        page = Files.copy(
                Path.of("docs", "benchmarks.md"),
                Files.createDirectory(project.resolve("docs")).resolve("benchmarks.md"));
        readme = Files.writeString(project.resolve("README.md"), "before\n" + marked("headline", "old\n") + "after\n");
        log = new Log(project.resolve("run.json"), "");
    }

    private static String marked(String section, String text) {
        return "<!-- begin %1$s, JDK %2$s -->\n%3$s<!-- end %1$s, JDK %2$s -->\n".formatted(section, JDK, text);
    }

    private static Lane lane(String command) throws Exception {
        return Plan.of(command, new CommandLineOptions()).heats().get(0).get(0);
    }

    /** Each round has a slow lap beside its best. */
    private void add(String section, Lane lane, double... bestOfEachRound) throws IOException {
        for (int round = 1; round <= bestOfEachRound.length; round++) {
            var time = Map.of("score", 777, "scoreUnit", "ns/op", "rawData", new double[][] {
                {999, bestOfEachRound[round - 1]}
            });
            Map<String, Object> others = new HashMap<>(Map.of(
                    "gc.alloc.rate.norm",
                    Map.of("score", 999, "scoreUnit", "B/op", "rawData", new int[][] {{48, 5000, 47}})));
            if (lane.toString().matches(".*(Footprint|store).*")) {
                others.put("bytesPerEntry", Map.of("score", 6, "scoreUnit", "#", "rawData", new int[][] {{2, 4}}));
            }
            List<Object> results = new ArrayList<>();
            for (Catalog.Benchmark benchmark : lane.benchmarks()) {
                for (String entries : lane.params().getOrDefault("entries", List.of(""))) {
                    Map<String, String> params = new HashMap<>();
                    lane.params()
                            .forEach((param, values) ->
                                    params.put(param, param.equals("entries") ? entries : values.get(0)));
                    results.add(Map.of(
                            "benchmark",
                            benchmark.name(),
                            "params",
                            params,
                            "primaryMetric",
                            time,
                            "secondaryMetrics",
                            others));
                }
            }
            log.add(lane, section, round, Files.writeString(project.resolve("lane.json"), new Gson().toJson(results)));
        }
    }

    private Results results() throws IOException {
        return Results.read(project.resolve("run.json"));
    }

    private String report() throws IOException {
        return Files.readString(Report.write(results(), Suite.SECTIONS, project.resolve("report")));
    }

    @Test
    void ratiosArePairedWithinARound() throws Exception {
        add("headline", lane("ArrayBenchmark.sip24"), 10, 40, 30, 1);
        add("headline", lane("Native.sodium24"), 20, 50, 10);
        assertTrue(report().contains("| SipHash-2-4, this library | 20.0 | 48 |\n"), report());
        assertTrue(
                report().contains("| SipHash-2-4, this library | SipHash-2-4, libsodium, in C | 0.80 |\n"), report());
        assertTrue(
                report().contains("| 20.0 (1.00-40.0) | 777 | 48 | 0.80 (0.50-3.00) of SipHash-2-4, libs"), report());
    }

    @Test
    void whatTheUserTypedStaysText() throws Exception {
        add("text", lane("TextBenchmark.utf8 -p text=<b>|"), 1);
        assertTrue(report().contains("| ns for one string | \\<b\\>\\| |"), report());
    }

    @ParameterizedTest
    @CsvSource({"104, false", "96, false", "106, true", "94, true"})
    void aControlThatDiffersByMoreThanFivePercentHeadsTheReport(double again, boolean noisy) throws Exception {
        add("pattern", lane("ArrayBenchmark.guava"), 100, 100, 100);
        add("pattern", lane("ArrayBenchmark.guava").as(Role.CONTROL), again, again, 200);
        assertEquals(noisy, report().startsWith("**This run was too noisy"));
        assertEquals(noisy, Listing.console(results()).startsWith("\nThis run was too noisy"));
        assertThrows(IllegalArgumentException.class, () -> Report.publish(results(), Suite.SECTIONS, project));
    }

    @Test
    void publishingReplacesOnlyWhatWasRunAndNamesAFailure() throws Exception {
        Files.writeString(
                page, (marked("flood", "kept\n") + marked("headline", "old\n") + "prose\n").replace("\n", "\r\n"));
        add("headline", lane("ArrayBenchmark.hmac"), 5);
        log.addFailure(lane("ArrayBenchmark.guava"), "headline");
        Report.publish(results(), Suite.SECTIONS, project);
        String end = "| HmacSHA256, the JDK | 5.00 | 48 |\n\n<!-- end headline, JDK " + JDK + " -->\n";
        assertTrue(Files.readString(page).startsWith(marked("flood", "kept\n")));
        assertTrue(Files.readString(page).endsWith(end + "prose\n"), Files.readString(page));
        assertTrue(Files.readString(page).contains("**Failed: dev.siphash.bench.ArrayBenchmark.guava"));
        assertTrue(Files.readString(readme).endsWith(end + "after\n"), Files.readString(readme));
        assertFalse(Files.readString(readme).contains("old\n"));
    }

    @Test
    void theFullSuiteFillsEveryTableAndChartInItsPlace() throws Exception {
        for (Section section : Suite.SECTIONS) {
            for (String command : section.commands()) {
                for (List<Lane> heat :
                        Plan.of(command, new CommandLineOptions()).heats()) {
                    for (Lane lane : heat) {
                        add(section.name(), lane, 10);
                    }
                }
            }
        }
        String before = Files.readString(page);
        Report.publish(results(), Suite.SECTIONS, project);
        for (Section section : Suite.SECTIONS) {
            for (int jdk : new int[] {17, 25}) {
                assertTrue(before.contains("<!-- begin " + section.name() + ", JDK " + jdk), section.name());
            }
            String block = Files.readString(page).split("<!-- (begin|end) " + section.name() + ", JDK " + JDK)[1];
            assertEquals(section.tables().size(), block.split("\n\\|---").length - 1, block);
        }
        for (String chart : List.of("speed", "flood")) {
            assertTrue(Files.readString(project.resolve("docs/charts/" + chart + "-jdk" + JDK + ".svg"))
                    .contains("Sip"));
        }
    }
}
