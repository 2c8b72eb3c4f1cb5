package dev.siphash.bench.run;

import dev.siphash.HashKey;
import dev.siphash.HighwayHashKey;
import dev.siphash.SipHashKey;
import dev.siphash.bench.Inputs;
import dev.siphash.bench.report.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds and runs src/jmh/native/limit.cc, where a compiler and the libraries are installed. */
final class NativeLimit {
    private static final Path SOURCE = Path.of("src", "jmh", "native", "limit.cc");

    private final Path program;

    private NativeLimit(Path program) {
        this.program = program;
    }

    static Optional<NativeLimit> build(Path directory) throws InterruptedException {
        Path program = directory.resolve("limit");
        try {
            Process compiler = new ProcessBuilder(
                            "g++", "-O3", "-march=native", SOURCE.toString(), "-o", program.toString(), "-lsodium")
                    .redirectErrorStream(true)
                    .redirectOutput(directory.resolve("limit.log").toFile())
                    .start();
            return compiler.waitFor() == 0 ? Optional.of(new NativeLimit(program)) : Optional.empty();
        } catch (IOException noCompiler) {
            return Optional.empty();
        }
    }

    /** Samples are named {@code prefix.function}. */
    List<Sample> run(String prefix, int size, int iterations, long millis) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(program.toString(), "" + size, "" + iterations, "" + millis).start();
        List<String> lines = process.inputReader().lines().toList();
        if (process.waitFor() != 0) {
            throw new IOException(program + " failed with status " + process.exitValue());
        }
        List<Sample> samples = new ArrayList<>();
        for (String line : lines) {
            String[] fields = line.split(" ");
            if (Long.parseUnsignedLong(fields[1], 16) != ours(fields[0]).hash(Inputs.bytes(size))) {
                throw new IllegalStateException("The native " + fields[0] + " disagrees with ours at " + size);
            }
            double[] nanos = Arrays.stream(fields)
                    .skip(2)
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            samples.add(new Sample(prefix + "." + fields[0], Map.of("size", "" + size), nanos, Double.NaN));
        }
        return samples;
    }

    private static HashKey ours(String function) {
        return switch (function) {
            case "highway" -> HighwayHashKey.of(Inputs.bytes(32));
            case "sip13" -> SipHashKey.of(Inputs.bytes(16)).withRounds(1, 3);
            default -> SipHashKey.of(Inputs.bytes(16));
        };
    }
}
