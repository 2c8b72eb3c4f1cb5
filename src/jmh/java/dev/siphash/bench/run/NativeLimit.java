package dev.siphash.bench.run;

import dev.siphash.HashKey;
import dev.siphash.HighwayHashKey;
import dev.siphash.SipHashKey;
import dev.siphash.bench.Inputs;
import dev.siphash.bench.run.Catalog.Benchmark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Builds and runs src/jmh/native/limit.cc, where a compiler and the libraries are installed. */
final class NativeLimit {
    private static final String CLASS = "dev.siphash.bench.Native.";
    private static final String PROGRAM = "target/limit";

    /** As many messages as a batch of one length has in BatchBenchmark. */
    private static final int BATCH = 1024;

    static final List<Benchmark> BENCHMARKS = List.of(
            benchmark("sodium24", "SipHash-2-4, libsodium, in C", 2, "size", "32", "512", "2048"),
            benchmark("sodium128", "SipHash128-2-4, libsodium, in C", 7, "size", "32", "512", "2048"),
            benchmark("sodiumLoop", "libsodium's loop, in C", 9, "batch", "32"),
            benchmark("highway", "HighwayHash, libhighwayhash, in C++", 5, "size", "2048"));

    private NativeLimit() {}

    private static Benchmark benchmark(String function, String label, int row, String param, String... values) {
        Options options = new OptionsBuilder().measurementIterations(Lane.LAPS).build();
        return new Benchmark(CLASS + function, label, row, List.of(), Map.of(param, List.of(values)), options);
    }

    static boolean build() throws InterruptedException {
        try {
            Process compiler = new ProcessBuilder(
                            "g++", "-O3", "-march=native", "src/jmh/native/limit.cc", "-o", PROGRAM, "-lsodium")
                    .redirectErrorStream(true)
                    .redirectOutput(Path.of(PROGRAM + ".log").toFile())
                    .start();
            return compiler.waitFor() == 0;
        } catch (IOException noCompiler) {
            return false;
        }
    }

    static boolean runs(Benchmark benchmark) {
        return benchmark.name().startsWith(CLASS);
    }

    /** The program has no batches of mixed lengths. */
    static boolean takes(Map<String, List<String>> params) {
        return params.values().stream().allMatch(size -> size.get(0).matches("[0-9]+"));
    }

    /** Tells the program the tag that this library gives, which it must match. */
    static Process start(Benchmark benchmark, Map<String, List<String>> params, int laps, Path result)
            throws IOException {
        String function = benchmark.name().substring(CLASS.length());
        int size = Integer.parseInt(params.values().iterator().next().get(0));
        int count = params.containsKey("batch") ? BATCH : 1;
        HashKey ours = function.equals("highway")
                ? HighwayHashKey.of(Inputs.bytes(32))
                : SipHashKey.of(Inputs.bytes(16)).withTagBits(function.endsWith("128") ? 128 : 64);
        byte[] last = Arrays.copyOfRange(Inputs.bytes(size * count), size * (count - 1), size * count);
        String tag = HexFormat.of().formatHex(ours.tag(last));
        return new ProcessBuilder(PROGRAM, function, "" + size, "" + count, "" + laps, tag, result.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }
}
