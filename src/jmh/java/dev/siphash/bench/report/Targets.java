package dev.siphash.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The project's speed targets, each judged from the ratios within one run. */
final class Targets {
    private static final String JAVA_PEERS = "\\.(guava|bouncyCastle|whitfin|zackehh)";
    private static final List<String> SIZES = sizes(32, 512, 2048);
    private static final List<String> RPC_SIZES = sizes(43, 256, 1500);

    private final Results results;
    private final ToDoubleFunction<Measurement> figure;
    private final boolean newJdk;
    private final List<Check> checks = new ArrayList<>();

    /** A ratio is NaN where the run did not measure it. */
    private record Check(String title, String target, double[] ratios, boolean met) {
        String figures() {
            return Arrays.stream(ratios).mapToObj(Format::ratio).collect(Collectors.joining(", "));
        }
    }

    private Targets(Results results, ToDoubleFunction<Measurement> figure) {
        this.results = results;
        this.figure = figure;
        this.newJdk = results.jdk() >= 25;
    }

    /** Empty if the run measured nothing that has a target. */
    static String markdown(Results results) {
        List<Check> byBest = new Targets(results, Measurement::value).checkAll();
        List<Check> byMedian = new Targets(results, Measurement::median).checkAll();
        if (byBest.isEmpty()) {
            return "";
        }
        StringBuilder table = new StringBuilder("#### Targets\n\n");
        table.append(Format.head(List.of("ratio", "target", "of best times", "of medians", "")));
        for (int i = 0; i < byBest.size(); i++) {
            Check best = byBest.get(i);
            Check median = byMedian.get(i);
            table.append(Format.row(
                    List.of(best.title(), best.target(), best.figures(), median.figures(), verdict(best, median))));
        }
        return table + "\n";
    }

    /** On a noisy machine either figure can be lucky, so it takes both to meet a target. */
    private static String verdict(Check best, Check median) {
        if (best.met() != median.met()) {
            return "**unclear**";
        }
        if (!best.met()) {
            return "**missed**";
        }
        return Arrays.stream(best.ratios()).anyMatch(Double::isNaN) ? "partly measured" : "met";
    }

    private List<Check> checkAll() {
        arrays();
        inputs();
        families();
        macs();
        maps();
        return checks;
    }

    private void arrays() {
        String ours = "ArrayBenchmark.sip24";
        double[] overGuava = {3.3, 1.85, 1.7};
        for (int i = 0; i < overGuava.length; i++) {
            String title = "SipHash-2-4, speed over Guava, " + SIZES.get(i).substring(5) + " B";
            atLeast(title, overGuava[i], ratio("ArrayBenchmark.guava", ours, SIZES.get(i)));
        }
        double overC = newJdk ? 1.1 : 1.2;
        atMost("SipHash-2-4, time over the fastest C, 32, 512, 2048 B", overC, ratios(ours, "Native\\..*24", SIZES));
        atMost("SipHash-1-3, likewise", overC, ratios("ArrayBenchmark.sip13", "Native.sip13", SIZES));
        atLeast(
                "SipHash-2-4, speed over the fastest Java peer, 0 B to 1 MiB",
                1,
                ratios("ArrayBenchmark" + JAVA_PEERS, ours, sizes(0, 8, 32, 512, 2048, 1 << 20)));
        atLeast(
                "Likewise, random lengths",
                1,
                ratios("MixedLengthBenchmark" + JAVA_PEERS, "Mixed.*sip24", List.of("maxSize=16", "maxSize=64")));
        atLeast("Likewise, latency", 1, ratios("LatencyBenchmark" + JAVA_PEERS, "Latency.*sip24", sizes(8, 32)));
    }

    private void inputs() {
        List<String> both = List.of("size=32 jvm=clean", "size=16384 jvm=clean");
        for (String[] pair : new String[][] {
            {"direct buffer", "guavaDirect", "direct"},
            {"16-byte pieces", ".*Small", "smallPieces"},
            {"4 KiB pieces", ".*Large", "largePieces"}
        }) {
            atLeast("Likewise, " + pair[0], 1, ratios("Input.*\\." + pair[1], "Input.*\\." + pair[2], both));
        }
        List<String> texts = Stream.of("ascii-8", "ascii-24", "ascii-100", "ascii-2048", "other-8", "other-2048")
                .map(text -> "jvm=clean text=" + text)
                .toList();
        atLeast("Likewise, UTF-8", 1, ratios("Text.*\\.(guava|whitfin)", "Text.*utf8", texts));
        atLeast("Likewise, UTF-16", 1, ratios("Text.*guavaUtf16", "Text.*\\.utf16", texts));
        atMost(
                "ASCII hashUtf8, time over getBytes and hash, 8, 24, 100, 2048 chars",
                1,
                ratios("Text.*utf8", "Text.*getBytes", texts.subList(0, 4)));
        atMost("Direct buffer, time over array, 32 B, 16 KiB", 1.1, ratios("Input.*\\.direct", "Input.*array", both));
        atMost("4 KiB pieces, time over array, 16 KiB", 1.1, ratio("Input.*largePieces", "Input.*array", both.get(1)));
        for (String form : List.of("array", "wideTag", "direct", "largePieces")) {
            mixed(form + ", 32 B, 16 KiB", "InputBenchmark." + form, sizes(32, 16384));
        }
        mixed("ASCII, 8, 2048 chars", "TextBenchmark.utf8", List.of("text=ascii-8", "text=ascii-2048"));
    }

    private void mixed(String title, String name, List<String> cases) {
        atMost(
                "After every variant has run, time over clean: " + title,
                1.1,
                cases.stream()
                        .mapToDouble(each -> least(name, each + " jvm=mixed") / least(name, each + " jvm=clean"))
                        .toArray());
    }

    private void families() {
        String sip = "FamilyBenchmark.sip24";
        String over = ", speed over SipHash-2-4, 2048 B";
        atLeast("Vector HighwayHash" + over, newJdk ? 2.2 : 1.5, ratio(sip, "VectorBenchmark.highway", "size=2048"));
        atLeast("Vector SipTreeHash-2-4" + over, 1.5, ratio(sip, "VectorBenchmark.tree24", "size=2048"));
        atLeast("Scalar HighwayHash" + over, 0.7, ratio(sip, "FamilyBenchmark.highway", "size=2048"));
        atLeast("Vector hashLongs, speed over a loop", 2, ratio("LongsBenchmark.loop", "LongsBenchmark.vector", ""));
        if (newJdk) {
            atMost(
                    "Vector HighwayHash, time over C++, 2048 B, 1 MiB",
                    1.75,
                    ratios("VectorBenchmark.highway", "NativeFamily.highway", sizes(2048, 1 << 20)));
        }
    }

    private void macs() {
        atLeast("SipHash128-2-4, speed over HMAC, 43 B", 5, ratio("MacBenchmark.hmac", "MacBenchmark.tag", "size=43"));
        String each = ", 43, 256, 1500 B";
        atMost("Tag, direct buffer over array" + each, 1.15, ratios("Mac.*tagDirect", "Mac.*\\.tag", RPC_SIZES));
        atMost("Verify, likewise", 1.15, ratios("Mac.*verifyDirect", "Mac.*\\.verify", RPC_SIZES));
        atLeast("Mac, speed over Bouncy Castle's" + each, 1, ratios("Mac.*bouncyCastle", "Mac.*\\.mac", RPC_SIZES));
        atMost("Fresh key, time over reused", 1.3, ratio("Fresh.*fresh", "Fresh.*reused", ""));
    }

    private void maps() {
        String[] strings = {"keys=string", "entries=65536"};
        atMost("Get of a fresh string, time over HashMap", 1.1, over("HashMap", "MapBenchmark.getFresh", strings));
        atMost("Get of a known string, time over HashMap", 2.5, over("HashMap", "MapBenchmark.get", strings));
        atLeast("Get of a known string, speed over TreeMap", 3, 1 / over("TreeMap", "MapBenchmark.get", strings));
        atMost("Colliding records, time over honest ones", 1.2, ratio("Flood.*colliding", "Flood.*honest", ""));
        atMost("Memory for an entry, over HashMap", 0.75, over("HashMap", "Footprint.bytes"));
        atMost("A whole job, time over HashMap", 1.03, over("HashMap", "JobBenchmark.count"));
    }

    /** SipHashMap's figure over a rival's. */
    private double over(String rival, String name, String... conditions) {
        return least(name, "map=SipHashMap " + String.join(" ", conditions))
                / least(name, "map=" + rival + " " + String.join(" ", conditions));
    }

    private double[] ratios(String top, String bottom, List<String> cases) {
        return cases.stream().mapToDouble(each -> ratio(top, bottom, each)).toArray();
    }

    private double ratio(String top, String bottom, String conditions) {
        return least(top, conditions) / least(bottom, conditions);
    }

    private double least(String name, String conditions) {
        return results.least(
                figure,
                name,
                conditions.isBlank() ? new String[0] : conditions.trim().split(" "));
    }

    private void atLeast(String title, double target, double... measured) {
        add(title, "\u2265 " + target, measured, Arrays.stream(measured).noneMatch(ratio -> ratio < target));
    }

    private void atMost(String title, double target, double... measured) {
        add(title, "\u2264 " + target, measured, Arrays.stream(measured).noneMatch(ratio -> ratio > target));
    }

    private void add(String title, String target, double[] measured, boolean met) {
        if (!Arrays.stream(measured).allMatch(Double::isNaN)) {
            checks.add(new Check(title, target, measured, met));
        }
    }

    private static List<String> sizes(int... sizes) {
        return Arrays.stream(sizes).mapToObj(size -> "size=" + size).toList();
    }
}
