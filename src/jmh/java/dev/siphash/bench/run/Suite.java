package dev.siphash.bench.run;

import static dev.siphash.bench.report.Table.Statistic.ALLOCATED;
import static dev.siphash.bench.report.Table.Statistic.COUNTED;
import static dev.siphash.bench.report.Table.Statistic.MILLIS;
import static dev.siphash.bench.report.Table.Statistic.NANOS;
import static dev.siphash.bench.report.Table.Statistic.NANOS_AND_BYTES;
import static dev.siphash.bench.report.Table.Statistic.RATIO;

import dev.siphash.bench.report.Section;
import dev.siphash.bench.report.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each part runs, as JMH command lines in which {@code -f} is the number of rounds, and what it publishes. */
final class Suite {
    private static final String ARRAYS = "ArrayBenchmark Native.sodium(24|128)";
    private static final String MILLION = " -p entries=1000000 -f 1 -wi 5 -i 20";
    private static final String MILLION_FILLED = " -p entries=1000000 -f 1 -wi 1 -i 2";
    private static final String BYTES_ONLY = " -f 1 -wi 3 -i 5 -r 10ms";
    private static final String ANY_KEY = " -p keys=list,class -p map=forAnyKey,forAnyKey(funnel),HashMap";
    private static final String CONCURRENT = " -p keys=string,long -p map=ConcurrentSipHashMap,ConcurrentHashMap";
    private static final Table OVER_JDK = new Table("time over the JDK map's", RATIO, "", "entries", "%s");

    static final List<Section> SECTIONS = List.of(
            section(
                    "headline",
                    List.of(ARRAYS + " -f 3"),
                    bySize("ns for one hash", NANOS_AND_BYTES),
                    bySize("time over C's", RATIO)),
            section("sizes", List.of(ARRAYS + " -p size=8,65536 -f 1"), bySize("ns for one hash", NANOS)),
            section("buffers", List.of("InputBenchmark -p jvm=clean -f 1"), bySize("ns for one hash", NANOS_AND_BYTES)),
            section(
                    "text",
                    List.of("TextBenchmark -p text=ascii-8,ascii-100,other-8 -p jvm=clean -f 1"),
                    new Table("ns for one string", NANOS_AND_BYTES, "", "text", "%s")),
            section(
                    "values",
                    List.of("ValueBenchmark -f 2"),
                    new Table("ns for one value", NANOS_AND_BYTES, "", "jvm", "%s JVM"),
                    new Table("ratio", RATIO, "", "jvm", "%s JVM")),
            section(
                    "functions",
                    List.of("(Family|Vector)Benchmark Native.highway -p size=32,2048,65536 -f 1"),
                    bySize("ns for one hash", NANOS)),
            section(
                    "batches",
                    List.of("\\.BatchBenchmark Native.sodiumLoop -f 1", "LongsBenchmark -f 1"),
                    new Table("ratio", RATIO, "batch=", "batch", "%s"),
                    new Table("ratio", RATIO, "count=", "count", "%s longs")),
            section("rings", List.of("RingBatchBenchmark -f 1"), new Table("ratio", RATIO, "", "batch", "%s")),
            section(
                    "tags",
                    List.of("MacBenchmark -p size=43,1500 -f 1"),
                    bySize("ns for one message", NANOS_AND_BYTES)),
            section(
                    "channels",
                    List.of("ChannelBenchmark -p size=43,1500 -f 1"),
                    bySize("ns for one frame", NANOS_AND_BYTES)),
            section(
                    "requests",
                    List.of("RequestBenchmark -f 1", "ExchangeBenchmark -f 1", "ReplayStoreBenchmark -f 1"),
                    new Table("ns for one request", NANOS, "liveIds=", "liveIds", "%s live ids"),
                    new Table("ns for one frame", NANOS, "Exchange", "", "43 B"),
                    new Table("the store in memory", COUNTED, "", "", "900,000 live ids")),
            section("strict", List.of("MapBenchmark -f 2"), OVER_JDK),
            section("anykey", List.of("MapBenchmark -e miss$" + ANY_KEY + " -f 1"), OVER_JDK),
            section(
                    "million",
                    List.of(
                            "MapBenchmark.get" + MILLION,
                            "MapBenchmark.refill" + MILLION_FILLED,
                            "MapBenchmark.get" + ANY_KEY + MILLION,
                            "MapBenchmark.refill" + ANY_KEY + MILLION_FILLED),
                    OVER_JDK),
            section(
                    "concurrent",
                    List.of(
                            "MapBenchmark.get -p entries=20,1000,65536 -f 2" + CONCURRENT,
                            "MapBenchmark.get" + CONCURRENT + MILLION),
                    OVER_JDK),
            section(
                    "uses",
                    List.of(
                            "MapBenchmark.get -p entries=1000 -p keys=dated,registered -f 1",
                            "MapBenchmark.get -p entries=1000 -p keys=string,record -p jvm=mixed -f 1",
                            "JobBenchmark -f 1"),
                    new Table("time, at 1,000 entries", RATIO, "entries=", "", "ratio"),
                    new Table("time of a whole job", RATIO, "Job", "", "ratio")),
            section(
                    "memory",
                    List.of(
                            "MapBenchmark.refill -p keys=string -p map=SipHashMap,HashMap,LinkedHashMap" + BYTES_ONLY,
                            "Footprint -f 1"),
                    new Table("bytes allocated for a map", ALLOCATED, "keys=", "entries", "%s"),
                    new Table("memory at rest", COUNTED, "", "entries", "%s")),
            section(
                    "caches",
                    List.of("CacheBenchmark -f 2"),
                    new Table("ns for one key", NANOS_AND_BYTES, "", "entries", "%s entries")),
            section(
                    "flood",
                    List.of(
                            "FloodBenchmark -p entries=1000,4000 -f 1",
                            "FloodBenchmark -p entries=32000 -f 1 -wi 0 -i 1 -r 100ms"),
                    new Table("ms for the whole map", MILLIS, "", "entries", "%s")));

    /** Names for several sections. */
    private static final Map<String, String> PARTS = Map.of(
            "peers", "headline+sizes",
            "inputs", "buffers+text+values",
            "families", "functions+batches",
            "mac", "rings+tags+channels+requests",
            "maps", "strict+anykey+million+concurrent+uses+memory+caches+flood",
            "full", SECTIONS.stream().map(Section::name).collect(Collectors.joining("+")));

    private Suite() {}

    /**
     * Those to run. A pattern makes a section with no tables.
     *
     * @param name a part's or a section's, several joined by {@code +}, or else a JMH pattern
     */
    static List<Section> sections(String name, List<String> morePatterns) {
        List<String> names = Stream.of(name.split("\\+"))
                .flatMap(part -> Stream.of(PARTS.getOrDefault(part, part).split("\\+")))
                .distinct()
                .toList();
        List<Section> chosen = new ArrayList<>(SECTIONS.stream()
                .filter(section -> names.contains(section.name()))
                .toList());
        List<String> patterns = new ArrayList<>(morePatterns);
        if (name.equals("smoke")) {
            chosen.add(section(name, List.of("ArrayBenchmark.(sip24|guava) Native.sodium24 -p size=32 -f 1")));
        } else if (chosen.size() < names.size()) {
            chosen.clear();
            patterns.add(0, name);
        }
        if (!patterns.isEmpty()) {
            chosen.add(section("pattern", List.of(String.join(" ", patterns))));
        }
        return chosen;
    }

    private static Section section(String name, List<String> commands, Table... tables) {
        return new Section(name, commands, List.of(tables));
    }

    private static Table bySize(String title, Table.Statistic statistic) {
        return new Table(title, statistic, "", "size", "%s B");
    }
}
