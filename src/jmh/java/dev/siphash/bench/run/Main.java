package dev.siphash.bench.run;

import com.google.common.collect.Lists;
import dev.siphash.bench.report.Listing;
import dev.siphash.bench.report.Report;
import dev.siphash.bench.report.Results;
import dev.siphash.bench.report.Sample.Role;
import dev.siphash.bench.report.Section;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;

/** Runs a suite in rounds, and reports on it. Each round gives every contender a new process, in a {@link Heat}. */
public final class Main {
    private static final Path RESULTS = Path.of("target", "jmh-result.json");
    private static final Path SCRATCH = Path.of("target", "lanes");
    private static final String AGAINST = "against=";

    private final long start = System.nanoTime();
    private final Map<String, List<Plan>> plans = new LinkedHashMap<>();
    private final Options user;
    private final String otherBuild;

    private Main(String suite, List<String> words) throws CommandLineOptionException {
        otherBuild = words.stream()
                .filter(word -> word.startsWith(AGAINST))
                .findFirst()
                .map(word -> word.substring(AGAINST.length()))
                .orElse(null);
        if (otherBuild != null && !Files.exists(Path.of(otherBuild))) {
            throw new IllegalArgumentException("There is no jar or folder of classes \"" + otherBuild + "\"");
        }
        user = new CommandLineOptions(
                words.stream().filter(word -> !word.startsWith(AGAINST)).toArray(String[]::new));
        for (Section section : Suite.sections(suite, user.getIncludes())) {
            List<Plan> planned = new ArrayList<>();
            for (String command : section.commands()) {
                Plan plan = planned.isEmpty() ? Plan.of(command, user).withControl() : Plan.of(command, user);
                planned.add(otherBuild == null ? plan : plan.withOtherBuild());
            }
            plans.put(section.name(), planned);
        }
        if (lanes().isEmpty()) {
            throw new IllegalArgumentException("The options leave nothing to run");
        }
    }

    /** Takes a suite or a pattern, and then JMH options; or {@code report} or {@code publish} for the last run. */
    public static void main(String[] arguments) throws Exception {
        List<String> words =
                new ArrayList<>(List.of(String.join(" ", arguments).trim().split("\\s+")));
        String name = words.get(0).startsWith("-") ? "" : words.remove(0);
        boolean runs = !name.equals("report") && !name.equals("publish");
        try {
            if (runs) {
                new Main(name.isEmpty() ? "headline" : name, words).run();
            } else if (!Files.exists(RESULTS)) {
                throw new IllegalArgumentException("There is no earlier run to " + name);
            }
            Results results = Results.read(RESULTS);
            Path page = Report.write(results, Suite.SECTIONS, Path.of("target", "report"));
            System.out.println(Listing.console(results));
            System.out.println("JMH's JSON is in " + RESULTS + ", and the report in " + page);
            if (name.equals("publish")) {
                System.out.println("Published " + Report.publish(results, Suite.SECTIONS, Path.of("")));
            }
            System.exit(runs && !results.failures().isEmpty() ? 1 : 0);
        } catch (IllegalArgumentException | CommandLineOptionException e) {
            System.err.println(e.getMessage() + ". See docs/benchmarks.md.");
            System.exit(2);
        }
    }

    private List<Lane> lanes() {
        return plans.values().stream()
                .flatMap(List::stream)
                .flatMap(plan -> plan.heats().stream())
                .flatMap(List::stream)
                .toList();
    }

    private void run() throws IOException, InterruptedException {
        Files.createDirectories(SCRATCH);
        boolean lacksC = lanes().stream().anyMatch(Lane::isNative) && !NativeLimit.build();
        Log log = new Log(
                RESULTS, lacksC ? " The C figures are missing: they need g++, libsodium and libhighwayhash." : "");
        for (String section : plans.keySet()) {
            for (Plan plan : plans.get(section)) {
                for (int round = 1; round <= plan.rounds(); round++) {
                    long seconds = (System.nanoTime() - start) / 1_000_000_000;
                    System.out.printf(
                            "[%d:%02d] %s, round %d of %d%n",
                            seconds / 60, seconds % 60, section, round, plan.rounds());
                    for (List<Lane> heat : plan.heats()) {
                        // The order of turns alternates, to favour nobody.
                        List<Lane> lanes = (round % 2 == 1 ? heat : Lists.reverse(heat))
                                .stream()
                                        .filter(lane -> !(lacksC && lane.isNative()))
                                        .toList();
                        for (List<Lane> together : Lists.partition(lanes, Lane.mustRunAlone(user) ? 1 : heat.size())) {
                            race(together, log, section, round);
                        }
                    }
                }
            }
        }
    }

    /** A contender that fails is named at the top of the report, and the others go on. */
    private void race(List<Lane> lanes, Log log, String section, int round) throws IOException, InterruptedException {
        List<Process> processes = new ArrayList<>();
        for (Lane lane : lanes) {
            processes.add(lane.start(classPath(lane), resultOf(processes.size())));
        }
        Heat.run(processes.stream()
                .map(process -> new Heat.Entrant(process.getInputStream(), process.getOutputStream()))
                .toList());
        for (int i = 0; i < lanes.size(); i++) {
            if (processes.get(i).waitFor() == 0) {
                log.add(lanes.get(i), section, round, resultOf(i));
            } else {
                log.addFailure(lanes.get(i), section);
            }
        }
    }

    private String classPath(Lane lane) {
        String usual = System.getProperty("java.class.path");
        return lane.role() == Role.OTHER_BUILD ? otherBuild + File.pathSeparator + usual : usual;
    }

    private static Path resultOf(int lane) {
        return SCRATCH.resolve(lane + ".json");
    }
}
