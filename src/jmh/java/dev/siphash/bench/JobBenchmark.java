package dev.siphash.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A whole job: parse the lines of a log into records, and count them. Times are for one line. */
@State(Scope.Thread)
@Warmup(iterations = 20)
@Measurement(iterations = 30)
public class JobBenchmark {
    private static final int LINES = 50_000;
    private static final int DISTINCT = 5_000;

    @Param({"SipHashMap", "HashMap"})
    public String map;

    private byte[] log;

    @Setup
    public void setUp() {
        String[] words = Inputs.words(DISTINCT);
        SplittableRandom random = new SplittableRandom(1);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < LINES; i++) {
            int user = random.nextInt(DISTINCT);
            text.append(1_700_000_000L + i + "," + words[user] + "," + user % 500 + "," + random.nextInt(9999) + "\n");
        }
        log = text.toString().getBytes(UTF_8);
    }

    @Benchmark
    @OperationsPerInvocation(LINES)
    @Label("parse a log, and count records")
    public Object count() {
        Map<Object, Object> counts = Maps.factory(map, "record").get();
        new String(log, UTF_8).lines().forEach(line -> {
            String[] fields = line.split(",");
            Maps.Route route = new Maps.Route(fields[1], Integer.parseInt(fields[2]));
            counts.merge(route, 1, (a, b) -> (Integer) a + (Integer) b);
        });
        return counts;
    }
}
