package dev.siphash.internal.funnel;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;

/**
 * Knows which keys a table may place by {@code hashCode}: those whose {@code hashCode} the JDK or the compiler wrote,
 * that equal no object of another class, and that the standard funnel can never refuse.
 */
public final class QuickKeys extends ClassValue<Boolean> {
    private static final int NOT_QUICK = Framer.MAX_DEPTH + 1;

    private static final QuickKeys ANSWERS = new QuickKeys();

    private QuickKeys() {}

    /** The answer for a class never changes, even if a package is opened later, since tables hold keys placed by it. */
    public static boolean isQuick(Class<?> type) {
        return type == String.class || type == Long.class || type == Integer.class || ANSWERS.get(type);
    }

    @Override
    protected Boolean computeValue(Class<?> type) {
        return depth(type, 0, new HashMap<>()) < NOT_QUICK;
    }

    /** How many records deep a value of this type can be. {@link #NOT_QUICK} or more spoils every record above. */
    private static int depth(Class<?> type, int recordsAbove, Map<Class<?>, Integer> known) {
        Kind kind = Kind.of(type);
        if (type.isPrimitive() || kind.isQuick()) {
            return 0;
        }
        if (kind != Kind.UNKNOWN || type.getSuperclass() != Record.class || recordsAbove == Framer.MAX_DEPTH) {
            return NOT_QUICK;
        }
        Integer earlier = known.putIfAbsent(type, NOT_QUICK); // What a record that contains itself will find.
        if (earlier != null) {
            return earlier;
        }
        if (Equality.of(type) != Equality.BY_CONTENTS) {
            return NOT_QUICK;
        }
        int deepest = 0;
        for (Field component : RecordReader.components(type)) {
            deepest = Math.max(deepest, depth(component.getType(), recordsAbove + 1, known));
        }
        known.put(type, deepest + 1);
        return deepest + 1;
    }
}
