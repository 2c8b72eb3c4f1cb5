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
            for (Function<?, ?> field : fields) {
                whole.putField(((Function<Object, @Nullable Object>) field).apply(value), out);
            }
        } else {
            out.describe(value, (Funnel<Object>) descriptions[index]);
        }
        out.end();
        return true;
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
