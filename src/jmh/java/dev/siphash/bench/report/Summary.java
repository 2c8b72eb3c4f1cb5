package dev.siphash.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The few tables that go into the manual. Each answers the question in its first cell. */
record Summary(Results results) {
    /** Stands in a cell whose benchmark the run does not have. */
    static final String MISSING = "not run";

    /** Leaves out only a table for which nothing was run. */
    List<String> tables() {
        return Stream.of(oneMessage(), honestMaps(), otherMaps(), flood(), batches(), channel())
                .filter(rows -> rows.stream().skip(1).anyMatch(Summary::hasFigure))
                .map(Format::table)
                .toList();
    }

    private static boolean hasFigure(List<String> row) {
        return row.stream().skip(1).anyMatch(cell -> cell.matches("[0-9].*"));
    }

    private List<List<String>> oneMessage() {
        var rows = table("one hash: ns, and time over our SipHash-2-4's|32 B|512 B|2048 B|bytes allocated at 32 B");
        for (String method : "sip24 wide24 sip13 sodium24 whitfin guava hmac murmur32 murmur128".split(" ")) {
            String id = (method.equals("sodium24") ? "Native." : "ArrayBenchmark.") + method + " size=";
            String label = results.find(id + 32).map(Contender::label).orElse(method);
            List<String> row =
                    row(label, "32 512 2048", size -> hashTime(id + size, "ArrayBenchmark.sip24 size=" + size));
            var allocated = results.figure(id + 32, Sample::allocated);
            row.add(allocated.map(bytes -> Format.whole(bytes.high())).orElse(MISSING));
            rows.add(row);
        }
        return rows;
    }

    private String hashTime(String id, String ours) {
        return results.figure(id, Sample::best)
                .map(ns -> Format.number(ns.median()) + " ns" + (id.equals(ours) ? "" : ", " + ratio(id, ours)))
                .orElse(MISSING);
    }

    private List<List<String>> honestMaps() {
        var rows = table("honest keys: our time over the JDK map's|16 entries|1,000|65,536|a million");
        for (String method : List.of("get", "miss", "put")) {
            Stream.of("string", "long", "record").forEach(keys -> rows.add(mapRow("", method, keys)));
        }
        Stream.of("string", "long").forEach(keys -> rows.add(mapRow("Concurrent", "get", keys)));
        return rows;
    }

    private List<String> mapRow(String prefix, String method, String keys) {
        String title = prefix + "SipHashMap, " + method.replace("put", "fill") + ", " + keys + "s";
        String id = "MapBenchmark." + method + " entries=%s jvm=clean keys=" + keys + " map=" + prefix;
        return row(title, "16 1000 65536 1000000", entries -> overHashMap(id.formatted(entries)));
    }

    private List<List<String>> otherMaps() {
        var rows = table("other uses|record with a date|registered class|strings, mixed JVM|parse and count|memory");
        rows.add(List.of(
                "SipHashMap over HashMap",
                overHashMap("MapBenchmark.get entries=1000 jvm=clean keys=dated map="),
                overHashMap("MapBenchmark.get entries=1000 jvm=clean keys=registered map="),
                overHashMap("MapBenchmark.get entries=1000 jvm=mixed keys=string map="),
                overHashMap("JobBenchmark.count map="),
                overHashMap("Footprint.bytes map=")));
        return rows;
    }

    private List<List<String>> flood() {
        var rows = table("a flood: ms to put colliding records|1,000|4,000|32,000");
        for (String map : List.of("SipHashMap", "HashMap")) {
            String id = "FloodBenchmark.fill entries=%s map=" + map;
            rows.add(row(map, "1000 4000 32000", entries -> millis(id.formatted(entries))));
        }
        return rows;
    }

    private List<List<String>> batches() {
        var rows = table("batches: speed over a loop, with no JVM flag|32 B, or longs|tiny|1 to 64 B|skewed|long");
        for (String form : List.of("arrays", "offsets")) {
            String id = "BatchBenchmark." + form;
            UnaryOperator<String> speed = batch -> ratio(id + "Loop batch=" + batch, id + " batch=" + batch);
            rows.add(row("hashAll of " + form, "32 tiny 1-64 skewed long", speed));
        }
        String id = "LongsBenchmark.";
        List<String> longs =
                row("hashLongs", "1024 3", n -> ratio(id + "loop count=" + n, id + "hashLongs count=" + n));
        longs.addAll(List.of("", "", ""));
        rows.add(longs);
        return rows;
    }

    private List<List<String>> channel() {
        var rows = table(
                "a channel's time|seal over a bare tag|open over a bare tag|refusal over open|seal over HmacSHA256");
        for (String size : List.of("43", "1500")) {
            String id = "ChannelBenchmark.%s size=" + size;
            UnaryOperator<String> time =
                    pair -> ratio(id.formatted(pair.split("/")[0]), id.formatted(pair.split("/")[1]));
            rows.add(row(size + " B of payload", "seal/bareTag open/bareTag refuse/open seal/hmacSeal", time));
        }
        return rows;
    }

    private String overHashMap(String idUpToMap) {
        return ratio(idUpToMap + "SipHashMap", idUpToMap + "HashMap");
    }

    private String ratio(String id, String overId) {
        return results.ratio(id, overId).map(Spread::toString).orElse(MISSING);
    }

    private String millis(String id) {
        return results.figure(id, ns -> ns.best() / 1e6).map(Spread::toString).orElse(MISSING);
    }

    private static List<List<String>> table(String head) {
        return new ArrayList<>(List.of(List.of(head.split("\\|"))));
    }

    private static List<String> row(String title, String columns, UnaryOperator<String> cell) {
        List<String> row = new ArrayList<>(List.of(title));
        Stream.of(columns.split(" ")).map(cell).forEach(row::add);
        return row;
    }
}
