package dev.siphash.internal.funnel;

import dev.siphash.Funnel;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The classes that were added to a built funnel. For any class it gives the index of the one that applies. */
final class Registry extends ClassValue<Integer> {
    private static final int NONE = -1;
    private static final int COMPARED = 4;

    private final Class<?>[] types;
    private final long[] typeIds;

    /** Each is a funnel, or an array of functions that get the fields. */
    private final Object[] descriptions;

    /** Strings and longs are most of the fields, and need no search unless something added covers them. */
    final boolean coversStringOrLong;

    Registry(Map<Class<?>, Object> added) {
        types = added.keySet().toArray(new Class<?>[0]);
        typeIds = Arrays.stream(types).mapToLong(TypeIds::of).toArray();
        descriptions = added.values().toArray();
        coversStringOrLong = computeValue(String.class) != NONE || computeValue(Long.class) != NONE;
    }

    /** Returns false, with nothing put, if no added class covers the value. */
    @SuppressWarnings("unchecked") // Each description is given only values of the class that it was added for.
    boolean put(Object value, StandardFunnel whole, Framer out) {
        if (!coversStringOrLong && (value instanceof String || value instanceof Long)) {
            return false;
        }
        int index = indexFor(value.getClass());
        if (index == NONE) {
            return false;
        }
        out.open(Kind.REGISTERED, typeIds[index]);
        if (descriptions[index] instanceof Function<?, ?>[] fields) {
            putFields(value, (Function<Object, @Nullable Object>[]) fields, whole, out);
        } else {
            out.describe(value, (Funnel<Object>) descriptions[index]);
        }
        out.end();
        return true;
    }

    /**
     * The first three fields have a call each. In a program with one or two such classes, C2 then knows which getter it
     * is, inlines it, and boxes nothing.
     */
    private static void putFields(
            Object value, Function<Object, @Nullable Object>[] fields, StandardFunnel whole, Framer out) {
        whole.putField(fields[0].apply(value), out);
        if (fields.length > 1) {
            whole.putField(fields[1].apply(value), out);
        }
        if (fields.length > 2) {
            whole.putField(fields[2].apply(value), out);
        }
        for (int i = 3; i < fields.length; i++) {
            whole.putField(fields[i].apply(value), out);
        }
    }

    /** Most funnels have few classes, and comparing with each is quicker than asking a {@code ClassValue}. */
    private int indexFor(Class<?> type) {
        for (int i = 0; i < Math.min(types.length, COMPARED); i++) {
            if (types[i] == type) {
                return i;
            }
        }
        return get(type);
    }

    SerialFunnel serialForm() {
        return new SerialFunnel(types.clone(), descriptions.clone());
    }

    /** The first added class that covers this one, unless a subclass of that does too. */
    @Override
    protected Integer computeValue(Class<?> type) {
        int best = NONE;
        for (int i = 0; i < types.length; i++) {
            if (types[i].isAssignableFrom(type) && (best == NONE || types[best].isAssignableFrom(types[i]))) {
                best = i;
            }
        }
        return best;
    }
}
