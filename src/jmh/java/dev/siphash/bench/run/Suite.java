package dev.siphash.bench.run;

import dev.siphash.bench.report.Contender;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.options.Options;

/** What each suite runs. A fork costs most of a second, so they hold only the combinations that answer a question. */
public final class Suite {
    private static final String CONTROL = "ArrayBenchmark.sip24";
    private static final String FLAT = "keys=string,long,record";
    private static final String CONCURRENT = "map=ConcurrentSipHashMap,ConcurrentHashMap";

    private static final Group HEADLINE =
            group(6, "ArrayBenchmark Native.sodium24 sip24 guava whitfin wide24 sip13 hmac murmur32 murmur128");

    private static final List<Group> PEERS = List.of(
            HEADLINE,
            group(2, "ArrayBenchmark bouncyCastle"),
            group(2, "ArrayBenchmark hash4j", "size=512"),
            group(2, "ArrayBenchmark Native.sodium24 sip24 guava whitfin bouncyCastle", "size=8,65536"));

    private static final List<Group> INPUTS = List.of(
            group(2, "InputBenchmark array direct readOnly smallPieces largePieces", "size=16384", "jvm=clean"),
            group(2, "InputBenchmark array direct", "size=32"),
            group(2, "TextBenchmark utf8 getBytes", "text=ascii-8,ascii-100,other-8", "jvm=clean"),
            group(2, "TextBenchmark utf16 guavaUtf16", "text=ascii-24", "jvm=clean"),
            group(1, "FirstCall"));

    private static final List<Group> FAMILIES = List.of(
            group(2, "FamilyBenchmark sip24 highway VectorBenchmark.highway Native.highway", "size=64,2048"),
            group(2, "FamilyBenchmark half tree24 tree13 VectorBenchmark.tree24 VectorBenchmark.tree13", "size=2048"),
            group(3, "BatchBenchmark arraysLoop arrays Native.sodiumLoop offsets offsetsLoop", "batch=32"),
            group(2, "BatchBenchmark"),
            group(2, "LongsBenchmark"));

    private static final List<Group> MAC = List.of(
            group(2, "MacBenchmark tag hmac gmacTag"),
            group(2, "MacBenchmark tagDirect verify mac bouncyCastle", "size=256"),
            group(2, "ChannelBenchmark bareTag seal open refuse hmacSeal"),
            group(2, "ChannelBenchmark openAnyOrder hmacOpen", "size=43"));

    private static final List<Group> MAPS = List.of(
            group(3, "MapBenchmark get miss put", FLAT, "entries=16,1000"),
            group(2, "MapBenchmark get miss put", FLAT, "entries=65536,1000000"),
            group(2, "MapBenchmark get put", "keys=string", "entries=16,1000,65536", "map=LinkedHashMap"),
            group(2, "MapBenchmark get", "keys=string,long", CONCURRENT),
            group(2, "MapBenchmark get", "keys=dated", "entries=16,1000,65536"),
            group(2, "MapBenchmark miss put", "keys=dated", "entries=1000"),
            group(2, "MapBenchmark get", "keys=registered", "entries=1000"),
            group(2, "MapBenchmark get", FLAT, "entries=1000", "jvm=mixed"),
            group(2, "MapBenchmark unsupported", "keys=string", "entries=1000"),
            group(2, "MapBenchmark get", "keys=colliding", "entries=65536", "map=SipHashMap"),
            group(3, "JobBenchmark"),
            group(2, "FloodBenchmark", "entries=1000,4000"),
            group(1, "FloodBenchmark", "entries=32000"),
            group(1, "Footprint"));

    private static final Map<String, List<Group>> PARTS = Map.of(
            "headline", List.of(HEADLINE),
            "smoke", List.of(group(1, "ArrayBenchmark Native.sodium24 sip24 guava", "size=32")),
            "peers", PEERS,
            "inputs", INPUTS,
            "families", FAMILIES,
            "mac", MAC,
            "maps", MAPS);

    /** Benchmarks that are compared, and so run close together. {@code sweeps} replace the default values. */
    private record Group(int rounds, List<String> names, Map<String, List<String>> sweeps) {}

    private Suite() {}

    /** Takes a class and some of its methods, or none for all; and sweeps as {@code name=a,b,c}. */
    private static Group group(int rounds, String classAndMethods, String... sweeps) {
        String[] words = classAndMethods.split(" ");
        List<String> names = words.length > 1
                ? Catalog.qualify(words[0], Arrays.copyOfRange(words, 1, words.length))
                : matching("\\." + words[0] + "\\.");
        Map<String, List<String>> parsed = new HashMap<>();
        for (String sweep : sweeps) {
            parsed.put(sweep.split("=")[0], List.of(sweep.split("=")[1].split(",")));
        }
        return new Group(rounds, names, parsed);
    }

    private static List<String> matching(String pattern) {
        List<String> names =
                Catalog.ALL.keySet().stream().filter(matcher(pattern)).toList();
        if (names.isEmpty()) {
            throw new IllegalArgumentException("No suite or benchmark matches \"" + pattern + "\"");
        }
        return names;
    }

    private static Predicate<String> matcher(String pattern) {
        Pattern compiled = Pattern.compile(pattern);
        return name -> compiled.matcher(Catalog.PACKAGE + name).find();
    }

    /**
     * The contenders in running order, each with its number of rounds.
     *
     * @param name a suite's, several joined by {@code +}, or else a JMH pattern
     */
    public static Map<Contender, Integer> plan(String name, Options user) {
        List<String> parts = List.of((name.equals("full") ? "peers+inputs+families+mac+maps" : name).split("\\+"));
        Stream<Group> chosen = PARTS.keySet().containsAll(parts)
                ? parts.stream().flatMap(part -> PARTS.get(part).stream())
                : Stream.of(new Group(3, matching(name), Map.of()));
        Stream<Group> extra = user.getIncludes().stream().map(pattern -> new Group(3, matching(pattern), Map.of()));
        Map<Contender, Integer> plan = new LinkedHashMap<>();
        Stream.concat(chosen, extra).forEach(group -> {
            int rounds = Math.max(1, user.getForkCount().orElse(group.rounds()));
            for (List<Contender> rivals : byParameters(group, user)) {
                rivals.forEach(contender -> plan.merge(contender, rounds, Math::max));
                // The headline has a control at each size. Any other run enters its first timed contender twice.
                rivals.stream()
                        .filter(contender -> group == HEADLINE
                                ? contender.name().equals(CONTROL)
                                : plan.keySet().stream().noneMatch(Contender::isControl) && Fork.runs(contender))
                        .findFirst()
                        .ifPresent(twin -> plan.put(twin.again(), rounds));
            }
        });
        if (plan.isEmpty()) {
            throw new IllegalArgumentException("The option -e leaves nothing to run");
        }
        return plan;
    }

    private static Collection<List<Contender>> byParameters(Group group, Options user) {
        Map<Map<String, String>, List<Contender>> sets = new LinkedHashMap<>();
        BiFunction<String, List<String>, List<String>> values = (param, defaults) ->
                List.copyOf(user.getParameter(param).orElse(group.sweeps().getOrDefault(param, defaults)));
        for (String name : group.names()) {
            if (user.getExcludes().stream().map(Suite::matcher).noneMatch(excluded -> excluded.test(name))) {
                for (Contender contender : Catalog.contenders(Catalog.named(name), values)) {
                    Map<String, String> exceptMap = Catalog.with(contender.params(), "map", "");
                    sets.computeIfAbsent(exceptMap, first -> new ArrayList<>()).add(contender);
                }
            }
        }
        return sets.values();
    }
}
