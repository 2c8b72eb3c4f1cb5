package dev.siphash.bench.run;

import dev.siphash.bench.Label;
import dev.siphash.bench.report.Contender;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Setup;

/** Calls each contender once, outside JMH, and stops the run if two that claim one function give different tags. */
final class Agreement {
    private Agreement() {}

    static void check(List<Contender> contenders) throws ReflectiveOperationException {
        Map<String, String> answers = new HashMap<>();
        for (Contender contender : contenders) {
            Method method = Catalog.method(contender.name());
            Label label = method.getAnnotation(Label.class);
            if (label != null && !label.computes().isEmpty()) {
                List<Object> states = new ArrayList<>();
                for (Class<?> type : method.getParameterTypes()) {
                    states.add(type.getConstructor().newInstance());
                }
                String answer = describe(method.invoke(setUp(contender), states.toArray()));
                String question = Contender.id(contender.className(), contender.params()) + label.computes();
                String earlier = answers.putIfAbsent(question, answer);
                if (earlier != null && !earlier.equals(answer)) {
                    throw new IllegalStateException(
                            contender.id() + " gives " + answer + ", but a rival gives " + earlier);
                }
            }
        }
    }

    /** Skips the set-up that serves only timing: that which takes JMH's parameters, and the mixed warm-up. */
    private static Object setUp(Contender contender) throws ReflectiveOperationException {
        Class<?> type = Class.forName(Catalog.PACKAGE + contender.className());
        Object state = type.getConstructor().newInstance();
        for (String param : contender.params().keySet()) {
            Field field = type.getField(param);
            String value = param.equals("jvm") ? "clean" : contender.params().get(param);
            field.set(state, field.getType() == int.class ? Integer.valueOf(value) : value);
        }
        for (Method method : type.getMethods()) {
            if (method.isAnnotationPresent(Setup.class) && method.getParameterCount() == 0) {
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
        return result instanceof long[] longs ? Arrays.toString(longs) : "" + result;
    }
}
