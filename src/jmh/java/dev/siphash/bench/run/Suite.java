package dev.siphash.bench.run;

import java.util.List;
import java.util.Map;

/** What to run, and for how long unless the user says otherwise. */
record Suite(List<Group> groups, int rounds, int warmups, int iterations, int millis) {
    private static final Group HEADLINE = Group.of(
            "ArrayBenchmark.(sip13|sip24|wide13|wide24|general24|guava|murmur32|murmur128|hmac)", "size=32,512,2048");

    private static final List<Group> PEERS = List.of(
            Group.of("ArrayBenchmark.*", "size=0,8,32,512,2048,1048576").andNative("Native"),
            Group.of("MixedLengthBenchmark.*", "maxSize=16,64"),
            Group.of("LatencyBenchmark.*", "size=8,32"),
            Group.of("SharedKeyBenchmark.*"));

    private static final List<Group> INPUTS = List.of(
            Group.of("InputBenchmark.*", "size=32,16384", "jvm=clean"),
            Group.of("InputBenchmark.(array|wideTag|direct|readOnly|.*Pieces)", "size=32,16384", "jvm=mixed"),
            Group.of("TextBenchmark.*", "jvm=clean"),
            Group.of("TextBenchmark.(utf8|getBytes)", "jvm=mixed"));

    private static final List<Group> FAMILIES = List.of(
            Group.of("FamilyBenchmark.(sip24|half|tree24|tree13|highway)", "size=8,31,32,63"),
            Group.of("(Family|Vector)Benchmark.(sip24|half|tree24|tree13|highway)", "size=64,128,256,512,1024"),
            Group.of("(Family|Vector)Benchmark.*", "size=2048,1048576").andNative("NativeFamily"),
            Group.of("LongsBenchmark.*"));

    private static final List<Group> MAC =
            List.of(Group.of("MacBenchmark.*", "size=43,256,1500"), Group.of("FreshKeyBenchmark.*"));

    private static final List<Group> MAPS = List.of(
            Group.of("MapBenchmark.(get|miss)", "keys=string,long,record", "entries=16,65536,1000000"),
            Group.of("MapBenchmark.put", "keys=string,long,record", "entries=16,65536,1000000")
                    .withSlowCalls(),
            Group.of("MapBenchmark.getFresh", "keys=string", "entries=65536"),
            Group.of("(Flood|NewMap|Job)Benchmark.*"));

    private static final Map<String, List<Group>> PARTS =
            Map.of("peers", PEERS, "inputs", INPUTS, "families", FAMILIES, "mac", MAC, "maps", MAPS);

    /** Takes a suite's name, several joined by {@code +}, or else a JMH pattern. */
    static Suite named(String name) {
        if (name.equals("headline")) {
            return new Suite(List.of(HEADLINE), 6, 3, 8, 125);
        }
        if (name.equals("smoke")) {
            return new Suite(
                    List.of(Group.of("ArrayBenchmark.(sip24|guava)", "size=32").andNative("Native")), 1, 1, 2, 50);
        }
        List<String> parts = List.of((name.equals("full") ? "peers+inputs+families+mac+maps" : name).split("\\+"));
        if (PARTS.keySet().containsAll(parts)) {
            return new Suite(
                    parts.stream().flatMap(part -> PARTS.get(part).stream()).toList(), 3, 6, 6, 50);
        }
        return new Suite(List.of(new Group(name, Map.of(), "", false)), 3, 4, 8, 125);
    }

    boolean measuresMemory() {
        return groups.containsAll(MAPS);
    }
}
