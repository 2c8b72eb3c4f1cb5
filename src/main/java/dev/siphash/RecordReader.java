package dev.siphash;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the components of one record class into a sink, without boxing. It is made once for each class. */
final class RecordReader {
    private static final String OWN_EQUALITY = "the record declares its own equals or hashCode";

    private static final MethodType WRITER = methodType(void.class, Sink.class, Object.class);

    private static final ClassValue<RecordReader> READERS = new ClassValue<>() {
        @Override
        protected RecordReader computeValue(Class<?> type) {
            return resolve(type);
        }
    };

    private final long typeId;

    /** Puts all the components. One call of a composed handle is quicker than a call for each. */
    private final MethodHandle writer;

    private final @Nullable String refusal;

    private RecordReader(Class<?> type, @Nullable String refusal, MethodHandle... writers) {
        this.typeId = TypeIds.of(type);
        this.refusal = refusal;
        this.writer = inSequence(List.of(writers));
    }

    static RecordReader of(Class<?> type) {
        RecordReader reader = READERS.get(type);
        if (reader.refusal != null && !reader.hasOwnEquality()) {
            READERS.remove(type); // Its package may be opened later.
        }
        return reader;
    }

    long typeId() {
        return typeId;
    }

    /** Why the components cannot stand for the record, or null if they can. */
    @Nullable
    String refusal() {
        return refusal;
    }

    boolean hasOwnEquality() {
        return OWN_EQUALITY.equals(refusal);
    }

    void putComponents(Object record, Sink sink) {
        try {
            writer.invokeExact(sink, record);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    private static RecordReader resolve(Class<?> type) {
        try {
            // The compiler marks the methods that it writes final, and people do not.
            if (!type.isRecord()
                    || !Modifier.isFinal(type.getMethod("equals", Object.class).getModifiers())
                    || !Modifier.isFinal(type.getMethod("hashCode").getModifiers())) {
                return new RecordReader(type, OWN_EQUALITY);
            }
            RecordComponent[] components = type.getRecordComponents();
            MethodHandle[] writers = new MethodHandle[components.length];
            for (int i = 0; i < writers.length; i++) {
                writers[i] = writer(getter(components[i]));
            }
            return new RecordReader(type, null, writers);
        } catch (ReflectiveOperationException e) {
            return new RecordReader(
                    type,
                    "the record is not readable unless its module says \"opens " + type.getPackageName()
                            + " to dev.siphash\"");
        }
    }

    /** Prefers the field, which is what equals compares; an accessor can be overridden. */
    private static MethodHandle getter(RecordComponent component) throws ReflectiveOperationException {
        Field field = component.getDeclaringRecord().getDeclaredField(component.getName());
        if (field.trySetAccessible()) {
            return MethodHandles.lookup().unreflectGetter(field);
        }
        Method accessor = component.getAccessor();
        accessor.trySetAccessible(); // If this fails, so does unreflect.
        return MethodHandles.lookup().unreflect(accessor);
    }

    /** The class fixes each component's type, so primitives can widen without two values becoming one. */
    private static MethodHandle writer(MethodHandle getter) throws ReflectiveOperationException {
        Class<?> type = getter.type().returnType();
        MethodHandle put;
        if (!type.isPrimitive()) {
            put = MethodHandles.lookup().findStatic(RecordReader.class, "putObject", WRITER);
        } else if (type == boolean.class) {
            put = sinkMethod("putBoolean", boolean.class);
        } else if (type == double.class || type == float.class) {
            put = sinkMethod("putDouble", double.class);
        } else {
            put = type == long.class ? sinkMethod("putLong", long.class) : sinkMethod("putInt", int.class);
        }
        return MethodHandles.filterArguments(put.asType(methodType(void.class, Sink.class, type)), 1, getter)
                .asType(WRITER);
    }

    /** Joins halves and not a chain, so that a wide record does not take a deep stack. */
    private static MethodHandle inSequence(List<MethodHandle> writers) {
        if (writers.size() <= 1) {
            return writers.isEmpty() ? MethodHandles.empty(WRITER) : writers.get(0);
        }
        int half = writers.size() / 2;
        return MethodHandles.foldArguments(
                inSequence(writers.subList(half, writers.size())), inSequence(writers.subList(0, half)));
    }

    private static MethodHandle sinkMethod(String name, Class<?> parameter) throws ReflectiveOperationException {
        return MethodHandles.lookup().findVirtual(Sink.class, name, methodType(Sink.class, parameter));
    }

    /** Reached through a method handle. */
    static void putObject(Sink sink, @Nullable Object component) {
        StandardFunnel.INSTANCE.funnel(component, sink);
    }
}
