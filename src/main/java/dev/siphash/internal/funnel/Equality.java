package dev.siphash.internal.funnel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the values of known kinds whose {@code equals} is their own, such as a list that is compared by identity or by
 * an id. {@code HashMap} takes those, so a table for any key must, and it would lose them if it hashed their contents.
 * The answer for a class never changes, even if its package is opened later, since tables hold keys placed by it.
 */
final class Equality extends ClassValue<Boolean> {
    /** The length and code of a compiler's record {@code equals}: aload_0, aload_1, invokedynamic, ireturn. */
    private static final String COMPILERS_EQUALS = "(?s)\\x00{3}\\x08\\x2a\\x2b\\xba..\\x00{2}\\xac";

    private static final Equality IS_STANDARD = new Equality();

    private Equality() {}

    /** Whether a record's components can be read, and decide its equality. */
    static boolean isByComponents(Class<?> record) {
        return IS_STANDARD.get(record);
    }

    /**
     * Whether a value has an equality other than its kind's. A container from outside the JDK may keep its interface's
     * contract, and must then hash like the JDK's, so it is asked: does it equal a plain one with the same elements?
     */
    @SuppressWarnings("UndefinedEquals") // Whether it is defined is the question.
    static boolean isOwn(Kind kind, Object value) {
        if (!kind.isOpenToAnyEquals() || (!(value instanceof Record) && IS_STANDARD.get(value.getClass()))) {
            return false;
        }
        if (kind == Kind.BIG_INTEGER || kind == Kind.BIG_DECIMAL || kind == Kind.BIT_SET) {
            return true;
        }
        Object plain = switch (kind) {
            case SET -> Collections.unmodifiableSet((Set<?>) value);
            case MAP -> new HashMap<>((Map<?, ?>) value); // Reading through a view could reorder it.
            case ENTRY -> new AbstractMap.SimpleImmutableEntry<>((Map.Entry<?, ?>) value);
            default -> Collections.unmodifiableList((List<?>) value);
        };
        try {
            return !value.equals(plain);
        } catch (RuntimeException expectsItsOwnClass) {
            return true;
        }
    }

    @Override
    protected Boolean computeValue(Class<?> type) {
        if (type.getSuperclass() == Record.class) {
            return RecordReader.plan(type) instanceof Object[] && !hasHandWrittenEquals(type);
        }
        try {
            Class<?> author = type.getMethod("equals", Object.class).getDeclaringClass();
            return (author != Object.class && author.getClassLoader() == null)
                    || author.getName().equals("dev.siphash.collect.SipHashMap");
        } catch (NoSuchMethodException | LinkageError cannotTell) {
            return false;
        }
    }

    /** Reflection cannot tell a hand-written final method from the compiler's. The class file can, if there is one. */
    private static boolean hasHandWrittenEquals(Class<?> record) {
        try (InputStream file =
                record.getResourceAsStream("/" + record.getName().replace('.', '/') + ".class")) {
            return file != null
                    && !Pattern.compile(COMPILERS_EQUALS)
                            .matcher(new String(file.readAllBytes(), ISO_8859_1))
                            .find();
        } catch (IOException cannotTell) {
            return true;
        }
    }
}
