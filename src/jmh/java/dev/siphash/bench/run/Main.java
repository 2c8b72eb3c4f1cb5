package dev.siphash.bench.run;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.siphash.bench.report.Contender;
import dev.siphash.bench.report.Listing;
import dev.siphash.bench.report.Report;
import dev.siphash.bench.report.Results;
import dev.siphash.bench.report.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;

/** Runs a suite in rounds and reports on it. Each round gives every contender one fork, in a {@link Heat}. */
public final class Main {
    private static final Path RESULTS = Path.of("target", "bench-result.json");
    private static final String JMH_RESULTS = "target/jmh-result.json";

    private final List<RunResult> jmhResults = new ArrayList<>();
    private final List<Sample> samples = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final long start = System.nanoTime();
    private final Options user;
    private long nextProgress;

    private Main(Options user) {
        this.user = user;
    }

    /** Takes a suite or a pattern, and then JMH options; or {@code report} or {@code publish} for the last run. */
    public static void main(String[] arguments) throws Exception {
        System.setProperty("jmh.ignoreLock", "true"); // A heat has many forks alive, though only one awake.
        List<String> words =
                new ArrayList<>(List.of(String.join(" ", arguments).trim().split("\\s+")));
        String name = words.get(0).startsWith("-") ? "" : words.remove(0);
        boolean runs = !name.equals("report") && !name.equals("publish");
        try {
            if (runs) {
                Options user = new CommandLineOptions(words.toArray(String[]::new));
                new Main(user).run(Suite.plan(name.isEmpty() ? "headline" : name, user));
            } else if (!Files.exists(RESULTS)) {
                throw new IllegalArgumentException("There is no earlier run to " + name);
            }
        } catch (IllegalArgumentException | CommandLineOptionException e) {
            System.err.println(e.getMessage() + ". See docs/benchmarks.md.");
            System.exit(2);
        }
        Results results = Results.read(RESULTS);
        System.out.println(Listing.console(results));
        Path page = Report.write(results, Path.of("target", "report"));
        System.out.println("JMH's JSON is in " + JMH_RESULTS + ", and the report in " + page);
        if (name.equals("publish")) {
            Report.publish(results, Path.of("docs"));
        }
        System.exit(runs && !results.failures().isEmpty() ? 1 : 0);
    }

    private void run(Map<Contender, Integer> plan) throws Exception {
        Files.createDirectories(RESULTS.getParent());
        Agreement.check(plan.keySet().stream().filter(Fork::runs).toList());
        String machine = machine();
        plan.keySet().removeIf(NativeLimit::cannotRun);
        if (plan.keySet().stream().anyMatch(NativeLimit::runs) && !NativeLimit.build()) {
            plan.keySet().removeIf(NativeLimit::runs);
            machine += " The C figures are missing: they need g++, libsodium and libhighwayhash.";
        }
        int rounds = plan.values().stream().reduce(1, Math::max);
        List<Contender> order = new ArrayList<>(plan.keySet());
        for (int round = 1; round <= rounds; round++) {
            int current = round;
            List<Contender> due = order.stream()
                    .filter(contender -> plan.get(contender) >= current)
                    .toList();
            for (List<Contender> heat : Fork.mustRunAlone(user) ? Lists.partition(due, 1) : Heat.draw(due)) {
                showProgress(
                        "round " + round + " of " + rounds + ": " + heat.get(0).id());
                measure(heat, round);
            }
            Collections.reverse(order); // So that the order of turns favours nobody.
            ResultFormatFactory.getInstance(ResultFormatType.JSON, JMH_RESULTS).writeOut(jmhResults);
            new Results(Runtime.version().feature(), machine, samples, failures).write(RESULTS);
        }
    }

    private void showProgress(String text) {
        long seconds = (System.nanoTime() - start) / 1_000_000_000;
        if (seconds >= nextProgress) {
            System.out.printf("[%d:%02d] %s%n", seconds / 60, seconds % 60, text);
            nextProgress = seconds + 10;
        }
    }

    private void measure(List<Contender> contenders, int round) throws IOException {
        Heat heat = new Heat();
        Map<Contender, Callable<Sample>> results = new LinkedHashMap<>();
        for (Contender contender : contenders) {
            if (Fork.runs(contender) || NativeLimit.runs(contender)) {
                Heat.Entrant entrant = Fork.runs(contender)
                        ? Fork.start(contender, round, user, jmhResults)
                        : NativeLimit.start(contender, round);
                heat.enter(entrant);
                results.put(contender, entrant.result());
            } else {
                results.put(contender, () -> ByteCounts.run(contender, round));
            }
        }
        heat.run();
        results.forEach(this::collect);
    }

    /** A contender that fails is named at the top of the report, and the others go on. */
    private void collect(Contender contender, Callable<Sample> result) {
        try {
            samples.add(result.call());
        } catch (Exception e) {
            Throwable cause = Throwables.getRootCause(e);
            failures.add(contender.id() + ": " + (cause.getSuppressed().length > 0 ? cause.getSuppressed()[0] : cause));
            System.err.println("Failed: " + failures.get(failures.size() - 1));
        }
    }

    private static String machine() throws IOException {
        Path file = Path.of("/proc/cpuinfo");
        String info = Files.isReadable(file) ? Files.readString(file) : "";
        Matcher name = Pattern.compile("model name\\s*: (.*)").matcher(info);
        Matcher family = Pattern.compile("cpu family\\s*: (.*)").matcher(info);
        return (name.find() ? name.group(1) : System.getProperty("os.arch"))
                + (family.find() ? " (family " + family.group(1) + ")" : "")
                + (info.contains(" avx512f") ? ", AVX-512" : info.contains(" avx2") ? ", AVX2" : "")
                + ", " + Runtime.getRuntime().availableProcessors() + " cores; " + System.getProperty("java.vm.name")
                + " " + System.getProperty("java.version") + ".";
    }
}
