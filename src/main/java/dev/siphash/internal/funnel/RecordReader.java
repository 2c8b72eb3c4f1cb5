package dev.siphash.internal.funnel;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.List;

/**
 * Reads the components of records, without boxing.
 *
 * <p>What is known of a record class is its <i>plan</i>: either a {@code String} that says why it is refused, or an
 * {@code Object[]} of its type id and then a getter for each component. A class of our own would be tidier, but the
 * record's class holds the plan, and would then hold this library's class loader. For the same reason no method handle
 * leads into this library, which also leaves a shrinker nothing to remove or rename by mistake.
 */
final class RecordReader extends ClassValue<Object> {
    /** The Java compiler marks the methods that it writes final. People do not, and nor does Kotlin's. */
    static final String UNKNOWN_EQUALITY = "the record's equals or hashCode is not final, as those that the Java"
            + " compiler writes are, so it is not known to compare every component";

    private static final MethodType GETS_OBJECT = methodType(Object.class, Object.class);
    private static final MethodType GETS_BOOLEAN = methodType(boolean.class, Object.class);
    private static final MethodType GETS_INT = methodType(int.class, Object.class);
    private static final MethodType GETS_LONG = methodType(long.class, Object.class);
    private static final MethodType GETS_DOUBLE = methodType(double.class, Object.class);

    private static final String CLOSED = "the record is not readable unless its module says \"opens ";

    private static final RecordReader PLANS = new RecordReader();

    private RecordReader() {}

    static Object plan(Class<?> type) {
        Object plan = PLANS.get(type);
        if (plan instanceof String refusal && refusal.startsWith(CLOSED) && isReadable(type)) {
            PLANS.remove(type); // Its package has been opened since.
            return PLANS.get(type);
        }
        return plan;
    }

    /** Each getter returns before its component is put, so a level of nesting takes little stack at any width. */
    @SuppressWarnings("ReferenceEquality") // Method types are interned, and invokeExact compares them in this way.
    static void put(Object record, Object[] plan, StandardFunnel funnel, Framer out) {
        out.open(Kind.RECORD, (Long) plan[0]);
        try {
            for (int i = 1; i < plan.length; i++) {
                MethodHandle getter = (MethodHandle) plan[i];
                MethodType type = getter.type();
                if (type == GETS_OBJECT) {
                    funnel.put((Object) getter.invokeExact(record), out);
                } else if (type == GETS_INT) {
                    out.putInt((int) getter.invokeExact(record));
                } else if (type == GETS_LONG) {
                    out.putLong((long) getter.invokeExact(record));
                } else if (type == GETS_BOOLEAN) {
                    out.putBoolean((boolean) getter.invokeExact(record));
                } else {
                    out.putDouble((double) getter.invokeExact(record));
                }
            }
        } catch (Throwable e) {
            throw unchecked(e);
        }
        out.end();
    }

    /** What to throw for what a getter threw. */
    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException e ? e : new UndeclaredThrowableException(thrown);
    }

    /** A record's instance fields are its components. Unlike getRecordComponents, they outlast a shrinker. */
    static List<Field> components(Class<?> type) {
        return Arrays.stream(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList();
    }

    @Override
    protected Object computeValue(Class<?> type) {
        try {
            if (!Modifier.isFinal(type.getMethod("equals", Object.class).getModifiers())
                    || !Modifier.isFinal(type.getMethod("hashCode").getModifiers())) {
                return UNKNOWN_EQUALITY;
            }
            if (!isReadable(type)) {
                return CLOSED + type.getPackageName() + " to dev.siphash\"";
            }
            List<Field> components = components(type);
            Object[] plan = new Object[1 + components.size()];
            plan[0] = TypeIds.of(type);
            for (int i = 1; i < plan.length; i++) {
                Field component = components.get(i - 1);
                plan[i] = getter(component).asType(getterType(component.getType()));
            }
            return plan;
        } catch (ReflectiveOperationException e) {
            return "reading the record by reflection failed with " + e; // Not e itself: its stack trace holds classes.
        }
    }

    private static boolean isReadable(Class<?> type) {
        Module ours = RecordReader.class.getModule();
        return Modifier.isPublic(type.getModifiers())
                ? type.getModule().isExported(type.getPackageName(), ours)
                : type.getModule().isOpen(type.getPackageName(), ours);
    }

    /** Prefers the field, which is what equals compares; an accessor can be overridden. */
    private static MethodHandle getter(Field field) throws ReflectiveOperationException {
        if (field.trySetAccessible()) {
            return MethodHandles.lookup().unreflectGetter(field);
        }
        Method accessor = field.getDeclaringClass().getMethod(field.getName());
        accessor.trySetAccessible(); // If this fails, so does unreflect.
        return MethodHandles.lookup().unreflect(accessor);
    }

    /** The class fixes each component's type, so primitives can widen without two values becoming one. */
    private static MethodType getterType(Class<?> type) {
        if (!type.isPrimitive()) {
            return GETS_OBJECT;
        }
        if (type == boolean.class) {
            return GETS_BOOLEAN;
        }
        if (type == double.class || type == float.class) {
            return GETS_DOUBLE;
        }
        return type == long.class ? GETS_LONG : GETS_INT;
    }
}
