package dev.siphash.bench.run;

import dev.siphash.HashKey;
import dev.siphash.HighwayHashKey;
import dev.siphash.SipHashKey;
import dev.siphash.bench.Inputs;
import dev.siphash.bench.report.Contender;
import dev.siphash.bench.report.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Builds and runs src/jmh/native/limit.cc, where a compiler and the libraries are installed. */
final class NativeLimit {
    private static final String NAME = "Native";
    static final List<Catalog.Entry> ENTRIES = List.of(
            entry("sodium24", "libsodium SipHash-2-4, in C", "size", "32", "512", "2048"),
            entry("sodiumLoop", "libsodium loop, in C", "batch", "32"),
            entry("highway", "libhighwayhash HighwayHash-64, in C++", "size", "2048"));

    private static final String PROGRAM = "target/limit";

    /** As many messages as a batch of one length has in BatchBenchmark. */
    private static final int BATCH = 1024;

    private NativeLimit() {}

    private static Catalog.Entry entry(String function, String label, String param, String... values) {
        return new Catalog.Entry(NAME + "." + function, label, "ns", List.of(), Map.of(param, List.of(values)));
    }

    static boolean build() throws InterruptedException {
        try {
            return 0
                    == new ProcessBuilder(
                                    "g++", "-O3", "-march=native", "src/jmh/native/limit.cc", "-o", PROGRAM, "-lsodium")
                            .redirectErrorStream(true)
                            .redirectOutput(Path.of(PROGRAM + ".log").toFile())
                            .start()
                            .waitFor();
        } catch (IOException noCompiler) {
            return false;
        }
    }

    static boolean runs(Contender contender) {
        return contender.className().equals(NAME);
    }

    /** The program has no batches of mixed lengths. */
    static boolean cannotRun(Contender contender) {
        return runs(contender) && !contender.params().values().stream().allMatch(size -> size.matches("[0-9]+"));
    }

    static Heat.Entrant start(Contender contender, int round) throws IOException {
        String function = contender.name().substring(NAME.length() + 1);
        int size = Integer.parseInt(contender.params().values().iterator().next());
        int count = contender.params().containsKey("batch") ? BATCH : 1;
        Process process = new ProcessBuilder(PROGRAM, function, "" + size, "" + count).start();
        return new Heat.Entrant(process.getInputStream(), process.getOutputStream(), () -> {
            String[] fields = figures(process, function, size, count);
            return new Sample(
                    contender, round, Double.parseDouble(fields[1]), Double.parseDouble(fields[2]), Double.NaN);
        });
    }

    private static String[] figures(Process process, String function, int size, int count)
            throws IOException, InterruptedException {
        String line = process.inputReader().readLine();
        if (process.waitFor() != 0) {
            throw new IOException(PROGRAM + " failed with status " + process.exitValue());
        }
        String[] fields = line.split(" ");
        HashKey ours =
                function.equals("highway") ? HighwayHashKey.of(Inputs.bytes(32)) : SipHashKey.of(Inputs.bytes(16));
        byte[] last = Arrays.copyOfRange(Inputs.bytes(size * count), size * (count - 1), size * count);
        if (Long.parseUnsignedLong(fields[0], 16) != ours.hash(last)) {
            throw new IllegalStateException("It gives another hash than ours");
        }
        return fields;
    }
}
