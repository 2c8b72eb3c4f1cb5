package dev.siphash.bench.run;

import com.sun.management.ThreadMXBean;
import dev.siphash.SipHashKey;
import dev.siphash.bench.Maps;
import dev.siphash.bench.report.Contender;
import dev.siphash.bench.report.Sample;
import dev.siphash.collect.SipHashMap;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import org.openjdk.jol.info.GraphStats;

/** The figures that are bytes and not times. They need no JVM of their own. */
final class ByteCounts {
    private static final boolean HAS_VIRTUAL_THREADS = Runtime.version().feature() >= 21;

    static final List<Catalog.Entry> ENTRIES = List.of(
            new Catalog.Entry(
                    "Footprint.bytes",
                    "for each entry",
                    "bytes",
                    List.of(),
                    Map.of(
                            "map",
                            List.of(
                                    "SipHashMap",
                                    "HashMap",
                                    "LinkedHashMap",
                                    "ConcurrentSipHashMap",
                                    "ConcurrentHashMap"))),
            firstCall("hashUtf8", Map.of("chars", List.of("8", "100"))),
            firstCall("getString", Map.of("chars", List.of("100"), "table", List.of("honest", "flooded"))),
            firstCall("getRecord", Map.of("chars", List.of("100"), "table", List.of("honest", "flooded"))));

    private static volatile Object sink;

    private record Route(String host, int port) {}

    private ByteCounts() {}

    private static Catalog.Entry firstCall(String call, Map<String, List<String>> params) {
        String label = call + " on a new " + (HAS_VIRTUAL_THREADS ? "virtual " : "") + "thread";
        return new Catalog.Entry("FirstCall." + call, label, "bytes", List.of(), params);
    }

    static Sample run(Contender contender, int round) throws ReflectiveOperationException, InterruptedException {
        double bytes = contender.className().equals("Footprint")
                ? footprint(contender.params().get("map"))
                : Math.max(0, onNewThread(call(contender)) - onNewThread(() -> {}));
        return new Sample(contender, round, bytes, Double.NaN, Double.NaN);
    }

    /** By JOL, keys aside. Averages 32 sizes from 256 to 4,096, even in the logarithm, to favour no load factor. */
    private static double footprint(String name) {
        long keySize = GraphStats.parseInstance(Long.valueOf(0)).totalSize();
        return IntStream.range(0, 32)
                .map(step -> (int) (256 * Math.pow(2, (step + 0.5) / 8)))
                .mapToDouble(entries -> {
                    Map<Object, Object> map = Maps.factory(name, "long").get();
                    Arrays.stream(Maps.keys("long", entries)).forEach(key -> map.put(key, key));
                    return (double) GraphStats.parseInstance(map).totalSize() / entries - keySize;
                })
                .average()
                .orElseThrow();
    }

    private static Runnable call(Contender contender) {
        String text = "x".repeat(Integer.parseInt(contender.params().get("chars")));
        if (contender.name().endsWith("hashUtf8")) {
            SipHashKey key = SipHashKey.random();
            long[] hash = new long[1];
            return () -> hash[0] = key.hashUtf8(text);
        }
        Object key = contender.name().endsWith("Record") ? new Route(text, 443) : text;
        Map<Object, Object> map = new SipHashMap<>();
        int colliding = contender.params().get("table").equals("flooded") ? 100 : 0;
        Arrays.stream(Maps.keys("colliding", colliding)).forEach(other -> map.put(other, other));
        map.put(key, key);
        return () -> sink = map.get(key);
    }

    /** The median over many threads, one after another, of what the task allocates. */
    private static long onNewThread(Runnable task) throws ReflectiveOperationException, InterruptedException {
        IntStream.range(0, 200_000).forEach(warmUp -> task.run());
        ThreadFactory threads = Thread::new;
        if (HAS_VIRTUAL_THREADS) {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            threads = (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder);
        }
        ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long starter = Thread.currentThread().getId();
        long[] bytes = new long[201];
        for (int i = 0; i < bytes.length; i++) {
            int slot = i;
            Thread thread = threads.newThread(() -> {
                // A virtual thread has no count of its own, but its carrier has.
                long[] ids = Arrays.stream(bean.getAllThreadIds())
                        .filter(id -> id != starter)
                        .toArray();
                long[] before = bean.getThreadAllocatedBytes(ids);
                task.run();
                long[] after = bean.getThreadAllocatedBytes(ids);
                bytes[slot] = Arrays.stream(after).sum() - Arrays.stream(before).sum();
            });
            thread.start();
            thread.join();
        }
        Arrays.sort(bytes);
        return bytes[bytes.length / 2];
    }
}
