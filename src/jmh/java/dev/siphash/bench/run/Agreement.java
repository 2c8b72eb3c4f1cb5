package dev.siphash.bench.run;

import dev.siphash.bench.ArrayBenchmark;
import dev.siphash.bench.FamilyBenchmark;
import dev.siphash.bench.FloodBenchmark;
import dev.siphash.bench.FreshKeyBenchmark;
import dev.siphash.bench.InputBenchmark;
import dev.siphash.bench.JobBenchmark;
import dev.siphash.bench.Label;
import dev.siphash.bench.LatencyBenchmark;
import dev.siphash.bench.LongsBenchmark;
import dev.siphash.bench.MacBenchmark;
import dev.siphash.bench.MapBenchmark;
import dev.siphash.bench.MixedLengthBenchmark;
import dev.siphash.bench.NewMapBenchmark;
import dev.siphash.bench.SharedKeyBenchmark;
import dev.siphash.bench.TextBenchmark;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Calls each benchmark once, outside JMH, and stops the run if two that claim one function give different tags. */
final class Agreement {
    private static final List<Class<?>> CLASSES = List.of(
            ArrayBenchmark.class,
            MixedLengthBenchmark.class,
            LatencyBenchmark.class,
            SharedKeyBenchmark.class,
            InputBenchmark.class,
            TextBenchmark.class,
            LongsBenchmark.class,
            FamilyBenchmark.class,
            MacBenchmark.class,
            FreshKeyBenchmark.class,
            MapBenchmark.class,
            FloodBenchmark.class,
            NewMapBenchmark.class,
            JobBenchmark.class);

    private Agreement() {}

    static void check() throws ReflectiveOperationException {
        for (Class<?> type : CLASSES) {
            for (int variant = 0; variant < variants(type); variant++) {
                check(type, variant);
            }
        }
    }

    private static void check(Class<?> type, int variant) throws ReflectiveOperationException {
        Map<String, String> answers = new HashMap<>();
        for (Method method : type.getMethods()) {
            Label label = method.getAnnotation(Label.class);
            if (label != null) {
                String answer = describe(method.invoke(setUp(type, variant)));
                String earlier = answers.putIfAbsent(label.computes(), answer);
                if (!label.computes().isEmpty() && earlier != null && !earlier.equals(answer)) {
                    throw new IllegalStateException(method + " gives " + answer + ", but a rival gives " + earlier);
                }
            }
        }
    }

    /** The default sizes and texts are all tried; other parameters keep their first value. */
    private static int variants(Class<?> type) {
        return Arrays.stream(type.getFields())
                .filter(Agreement::varies)
                .mapToInt(field -> field.getAnnotation(Param.class).value().length)
                .max()
                .orElse(1);
    }

    private static boolean varies(Field field) {
        return List.of("size", "maxSize", "text").contains(field.getName());
    }

    private static Object setUp(Class<?> type, int variant) throws ReflectiveOperationException {
        Object state = type.getConstructor().newInstance();
        for (Field field : type.getFields()) {
            String value = field.getAnnotation(Param.class).value()[varies(field) ? variant : 0];
            field.set(state, field.getType() == int.class ? Integer.valueOf(value) : value);
        }
        for (Method method : type.getMethods()) {
            if (method.isAnnotationPresent(Setup.class)) {
                method.invoke(state);
            }
        }
        return state;
    }

    private static String describe(Object result) {
        if (result instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.capacity()];
            buffer.get(0, bytes);
            return describe(bytes);
        }
        if (result instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return result instanceof long[] longs ? Arrays.toString(longs) : result instanceof Map ? "a map" : "" + result;
    }
}
