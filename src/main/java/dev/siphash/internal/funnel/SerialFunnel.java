package dev.siphash.internal.funnel;

import dev.siphash.Funnel;
import java.io.InvalidObjectException;
import java.io.Serializable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The serial form of the standard funnel and of built ones. Stored streams name this class and its fields, so it must
 * never be moved or renamed.
 */
final class SerialFunnel implements Serializable {
    private static final long serialVersionUID = 1;

    /** The added classes in order, or null for the standard funnel. */
    private final Class<?> @Nullable [] types;

    /** For each class, a {@code Funnel} or a {@code Function[]}. */
    @SuppressWarnings("serial") // If one is not serializable, the exception names it.
    private final Object @Nullable [] descriptions;

    SerialFunnel(Class<?> @Nullable [] types, Object @Nullable [] descriptions) {
        this.types = types;
        this.descriptions = descriptions;
    }

    /** Goes through the builder, so that a stream can make no funnel that a program could not. */
    @SuppressWarnings("unchecked") // A description of another class throws ClassCastException when it is used.
    private Object readResolve() throws InvalidObjectException {
        if (types == null && descriptions == null) {
            return StandardFunnel.INSTANCE;
        }
        if (types == null || descriptions == null || types.length != descriptions.length) {
            throw new InvalidObjectException("A stored funnel must have one description for each class");
        }
        try {
            Funnel.Builder builder = Funnel.builder();
            for (int i = 0; i < types.length; i++) {
                if (descriptions[i] instanceof Function<?, ?>[] fields) {
                    builder.addFields(types[i], (Function<Object, ?>[]) fields);
                } else {
                    builder.add(types[i], (Funnel<Object>) descriptions[i]);
                }
            }
            return builder.build();
        } catch (RuntimeException e) {
            throw (InvalidObjectException) new InvalidObjectException("A stored funnel is invalid: " + e).initCause(e);
        }
    }
}
