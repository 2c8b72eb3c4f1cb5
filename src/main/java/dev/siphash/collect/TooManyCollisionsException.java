package dev.siphash.collect;

import static java.util.stream.Collectors.joining;

import dev.siphash.internal.funnel.UnsupportedValueException;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A table refused a key, because it holds 1,024 that it cannot tell from that one without {@code equals}. The table's
 * contents are unchanged.
 *
 * <p>Either someone is flooding the table, or the key's class has a very poor {@code hashCode}. The message names the
 * class, and says when and how the limit can be lifted. It holds nothing of the key.
 */
public final class TooManyCollisionsException extends IllegalStateException {
    /** How many keys with one keyed hash a table takes. */
    static final int LIMIT = 1024;

    private static final long serialVersionUID = 1;

    /** Takes the class of the key, those that a funnel would have to describe, and what the funnel threw, if it did. */
    TooManyCollisionsException(Class<?> keyClass, Collection<Class<?>> opaque, @Nullable Exception failure) {
        super("The table already has " + LIMIT + " keys with the hashCode of this " + keyClass.getTypeName()
                + ", and cannot tell them apart" + (failure == null ? advice(opaque) : reason(failure)));
    }

    private static String advice(Collection<Class<?>> opaque) {
        return ". If this is no attack, give the class a hashCode that varies, from fields that equals compares and"
                + " that never change. If there is none, keep these keys in a list or a java.util.HashMap. A field"
                + " that can change while its key is in the table, such as an id that is assigned later, must not"
                + " go into hashCode, compareTo or a funnel: the key would be lost. If the fields that equals compares"
                + " never change, you can instead make the table with forAnyKey(Funnel.builder()"
                + opaque.stream()
                        .map(TooManyCollisionsException::line)
                        .distinct()
                        .collect(joining())
                + ".build()), naming them. If equal values can be of several classes, add"
                + " the one that they share. If you have added it already, its funnel leaves a field out";
    }

    /** Only our own messages are known to hold nothing of a key. */
    private static String reason(Exception failure) {
        return failure instanceof UnsupportedValueException
                ? ". " + failure.getMessage()
                : ", since its funnel threw " + failure.getClass().getName();
    }

    /** A generated class is often hidden behind a public one, as AutoValue's and protobuf's are. */
    private static String line(Class<?> hidden) {
        Class<?> type = Path.class.isAssignableFrom(hidden) ? Path.class : hidden;
        for (Class<?> above = hidden; !Modifier.isPublic(type.getModifiers()); ) {
            above = above.getSuperclass();
            if (above == null || above.getClassLoader() == null) {
                break;
            }
            type = Modifier.isPublic(above.getModifiers()) ? above : hidden;
        }
        String name = type.getCanonicalName();
        return ".addFields(" + (name != null ? name : type.getTypeName()) + ".class, ...)";
    }
}
