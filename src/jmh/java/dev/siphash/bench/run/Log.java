package dev.siphash.bench.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.siphash.bench.Maps;
import dev.siphash.bench.report.Sample;
import dev.siphash.bench.run.Catalog.Benchmark;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Gathers the lanes' JSON in one file, which is whole after every heat. Each of JMH's results gains a {@code run} and a
 * {@code contender}, which hold all else that a report needs.
 */
final class Log {
    private final Gson gson = new Gson();
    private final Path file;
    private final String machine;

    Log(Path file, String note) throws IOException {
        this.file = Files.writeString(file, "[]");
        this.machine = machine() + note;
    }

    void add(Lane lane, String section, int round, Path json) throws IOException {
        for (JsonElement element :
                JsonParser.parseString(Files.readString(json)).getAsJsonArray()) {
            JsonObject result = element.getAsJsonObject();
            Map<String, String> params = new TreeMap<>();
            lane.params()
                    .forEach((param, values) -> params.put(
                            param,
                            lane.isNative()
                                    ? values.get(0)
                                    : result.getAsJsonObject("params")
                                            .get(param)
                                            .getAsString()));
            Benchmark benchmark = Catalog.named(result.get("benchmark").getAsString());
            result.add("params", gson.toJsonTree(params));
            result.add("contender", gson.toJsonTree(contender(benchmark, params, lane.role())));
            append(result, section, round);
        }
    }

    void addFailure(Lane lane, String section) throws IOException {
        System.err.println("Failed: " + lane);
        JsonObject failure = new JsonObject();
        failure.addProperty("failure", lane.toString());
        append(failure, section, 0);
    }

    static Sample.Contender contender(Benchmark benchmark, Map<String, String> params, Sample.Role role) {
        List<String> rivals = new ArrayList<>();
        benchmark
                .versus()
                .forEach(rival -> rivals.add(Sample.id(Catalog.named(rival).name(), params)));
        for (String map : Maps.rivals(params.getOrDefault("map", ""))) {
            Map<String, String> changed = new TreeMap<>(params);
            changed.put("map", map);
            rivals.add(Sample.id(benchmark.name(), changed));
        }
        String id = Sample.id(benchmark.name(), params);
        return new Sample.Contender(id, params, role, benchmark.label(), benchmark.row(), rivals);
    }

    private void append(JsonObject result, String section, int round) throws IOException {
        result.add("run", gson.toJsonTree(new Sample.Run(Runtime.version().feature(), machine, section, round)));
        try (RandomAccessFile array = new RandomAccessFile(file.toFile(), "rw")) {
            array.seek(array.length() - 1); // Over the closing bracket.
            array.write(((array.length() > 2 ? ",\n" : "") + result + "]").getBytes(UTF_8));
        }
    }

    private static String machine() throws IOException {
        Path file = Path.of("/proc/cpuinfo");
        String info = Files.isReadable(file) ? Files.readString(file) : "";
        var name = Pattern.compile("model name\\s*: (.*)").matcher(info);
        return "JDK " + System.getProperty("java.version") + " on "
                + (name.find() ? name.group(1) : System.getProperty("os.arch")) + ", "
                + Runtime.getRuntime().availableProcessors() + " cores"
                + (info.contains(" avx512f") ? ", AVX-512" : info.contains(" avx2") ? ", AVX2" : "")
                + (info.contains(" sha_ni")
                        ? ", SHA instructions."
                        : info.contains(" avx") ? ", no SHA instructions." : ".");
    }
}
