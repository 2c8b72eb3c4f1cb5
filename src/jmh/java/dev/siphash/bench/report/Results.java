package dev.siphash.bench.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A run, read back from its JSON. */
public final class Results {
    public static final String JMH_FILE = "jmh-result.json";

    /** What JMH did not measure: the native program, JOL and the name of the CPU. */
    private static final String OTHER_FILE = "other-result.json";

    private static final Gson GSON =
            new GsonBuilder().serializeSpecialFloatingPointValues().create();

    private final List<Measurement> measurements;
    private final JsonObject firstEntry;
    private final String cpu;

    private record Others(String cpu, List<Sample> samples) {}

    private Results(List<Sample> samples, JsonObject firstEntry, String cpu) {
        Map<String, Measurement> grouped = new LinkedHashMap<>();
        for (Sample sample : samples) {
            grouped.computeIfAbsent(
                            sample.name() + sample.params(),
                            id -> new Measurement(sample.name(), sample.params(), new ArrayList<>()))
                    .rounds()
                    .add(sample);
        }
        this.measurements = List.copyOf(grouped.values());
        this.firstEntry = firstEntry;
        this.cpu = cpu;
    }

    public static void writeOthers(Path directory, List<Sample> samples) throws IOException {
        Files.writeString(directory.resolve(OTHER_FILE), GSON.toJson(new Others(cpuName(), samples)));
    }

    public static Results read(Path directory) throws IOException {
        JsonObject[] entries = GSON.fromJson(Files.readString(directory.resolve(JMH_FILE)), JsonObject[].class);
        Others others = GSON.fromJson(Files.readString(directory.resolve(OTHER_FILE)), Others.class);
        List<Sample> samples = new ArrayList<>();
        Arrays.stream(entries).map(Results::sample).forEach(samples::add);
        samples.addAll(others.samples());
        return new Results(samples, entries[0], others.cpu());
    }

    /** Those whose name matches, and whose parameters meet each {@code name=value}. */
    List<Measurement> select(String pattern, String... conditions) {
        return measurements.stream()
                .filter(measurement -> measurement.name().matches(pattern) && measurement.has(conditions))
                .toList();
    }

    /** The least figure among the selected, or NaN if there are none. */
    double least(ToDoubleFunction<Measurement> figure, String pattern, String... conditions) {
        return select(pattern, conditions).stream().mapToDouble(figure).min().orElse(Double.NaN);
    }

    int jdk() {
        return Runtime.Version.parse(field("jdkVersion")).feature();
    }

    String method() {
        return "%s; %s %s; JMH %s. Rounds: %d, each with one fork of %s warm-up and %s measured iterations of %s."
                .formatted(
                        cpu,
                        field("vmName"),
                        field("jdkVersion"),
                        field("jmhVersion"),
                        measurements.get(0).rounds().size(),
                        field("warmupIterations"),
                        field("measurementIterations"),
                        field("measurementTime"));
    }

    private String field(String name) {
        return firstEntry.get(name).getAsString();
    }

    private static Sample sample(JsonObject entry) {
        Map<String, String> params = new LinkedHashMap<>();
        if (entry.has("params")) {
            entry.getAsJsonObject("params").asMap().forEach((name, value) -> params.put(name, value.getAsString()));
        }
        JsonObject allocation = entry.getAsJsonObject("secondaryMetrics").getAsJsonObject("gc.alloc.rate.norm");
        return new Sample(
                entry.get("benchmark").getAsString().replace("dev.siphash.bench.", ""),
                params,
                GSON.fromJson(entry.getAsJsonObject("primaryMetric").get("rawData"), double[][].class)[0],
                allocation == null ? Double.NaN : allocation.get("score").getAsDouble());
    }

    private static String cpuName() throws IOException {
        Path file = Path.of("/proc/cpuinfo");
        String info = Files.isReadable(file) ? Files.readString(file) : "";
        Matcher name = Pattern.compile("model name\\s*: (.*)").matcher(info);
        Matcher family = Pattern.compile("cpu family\\s*: (.*)").matcher(info);
        return (name.find() ? name.group(1) : System.getProperty("os.arch"))
                + (family.find() ? " (family " + family.group(1) + ")" : "")
                + (info.contains(" avx512f") ? ", AVX-512" : info.contains(" avx2") ? ", AVX2" : "")
                + ", " + Runtime.getRuntime().availableProcessors() + " cores";
    }
}
