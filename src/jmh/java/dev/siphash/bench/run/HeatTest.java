package dev.siphash.bench.run;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.bench.report.Sample.Role;
import dev.siphash.bench.report.Section;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;

/** Who runs with whom, and how they take turns. */
class HeatTest {
    private final StringBuilder woken = new StringBuilder();

    private Heat.Entrant entrant(char name, int turns) {
        OutputStream hears = new OutputStream() {
            @Override
            public void write(int word) {
                woken.append(name);
            }
        };
        byte[] says = Character.toString(Heat.WANTS_TURN).repeat(turns).getBytes(US_ASCII);
        return new Heat.Entrant(new ByteArrayInputStream(says), hears);
    }

    private static List<Lane> lanes(String suite) throws CommandLineOptionException {
        List<Lane> lanes = new ArrayList<>();
        for (Section section : Suite.sections(suite, List.of())) {
            for (String command : section.commands()) {
                Plan.of(command, new CommandLineOptions()).heats().forEach(lanes::addAll);
            }
        }
        return lanes;
    }

    private static Set<String> names(List<Lane> lanes) {
        return lanes.stream()
                .flatMap(lane -> lane.benchmarks().stream())
                .map(Catalog.Benchmark::name)
                .collect(Collectors.toSet());
    }

    @Test
    void entrantsAlternateAndOneThatFailsHoldsUpNobody() {
        Heat.run(List.of(entrant('a', 3), entrant('b', 2), entrant('c', 1), entrant('d', 0)));
        assertEquals("abc" + "ab" + "a", woken.toString());
    }

    @Test
    void theUsersOptionsOverrideTheSuites() throws CommandLineOptionException {
        Options user = new CommandLineOptions("-p", "text=ascii-8", "-f", "5", "-e", "[uU]tf16");
        Plan plan =
                Plan.of("TextBenchmark -p text=other-8 -p jvm=clean -f 1", user).withControl();
        assertEquals(5, plan.rounds());
        assertEquals(
                "[[TextBenchmark.utf8 {jvm=[clean], text=[ascii-8]},"
                        + " TextBenchmark.getBytes {jvm=[clean], text=[ascii-8]},"
                        + " TextBenchmark.utf8 {jvm=[clean], text=[ascii-8]} CONTROL]]",
                plan.heats().toString().replace("dev.siphash.bench.", ""));
    }

    @Test
    void eachMapHasOneJvmForEachKindOfKey() throws CommandLineOptionException {
        Plan plan = Plan.of("MapBenchmark -p keys=string,long", new CommandLineOptions());
        assertEquals(List.of(2, 2), plan.heats().stream().map(List::size).toList());
        assertEquals(4, plan.heats().get(0).get(0).benchmarks().size());
        assertEquals(
                List.of(Role.USUAL, Role.USUAL, Role.OTHER_BUILD, Role.OTHER_BUILD),
                plan.withOtherBuild().heats().get(1).stream().map(Lane::role).toList());
    }

    @Test
    void theFullSuiteHasEveryBenchmarkAndThePartsMakeItUp() throws CommandLineOptionException {
        assertEquals(names(lanes(".")), names(lanes("full")));
        assertEquals(Suite.SECTIONS, Suite.sections("peers+inputs+families+mac+maps", List.of()));
        assertTrue(names(lanes("smoke")).contains("dev.siphash.bench.Native.sodium24"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ArrayBenchmark.renamed", "mac+mpas", "("})
    void anUnknownNameIsRefused(String name) {
        assertThrows(IllegalArgumentException.class, () -> lanes(name));
    }
}
