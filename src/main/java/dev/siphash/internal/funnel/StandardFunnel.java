package dev.siphash.internal.funnel;

import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import dev.siphash.Sink;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * {@link Funnel#standard()}, and the funnels built on it. Each value starts with a marker of its {@link Kind} and
 * delimits itself, so the parts of a nested value need nothing between them.
 */
public final class StandardFunnel implements Funnel<@Nullable Object>, Serializable {
    public static final StandardFunnel INSTANCE = new StandardFunnel(null);

    private static final long serialVersionUID = 1;

    private final transient @Nullable Registry registry;

    private final transient Shortcut shortcut = new Shortcut() {
        @Override
        void put(@Nullable Object value, Framer out) {
            out.putStandard(value, StandardFunnel.this);
        }
    };

    private StandardFunnel(@Nullable Registry registry) {
        this.registry = registry;
    }

    /** The standard funnel, but for classes that each have a {@link Funnel}, or an array of {@link Function}s. */
    public static StandardFunnel with(Map<Class<?>, Object> descriptions) {
        return new StandardFunnel(new Registry(descriptions));
    }

    @Override
    public void funnel(@Nullable Object value, Sink sink) {
        shortcut.funnel(value, sink);
    }

    void put(@Nullable Object value, Framer out) {
        if (value == null) {
            out.mark(Kind.NULL);
        } else if (registry == null || !registry.put(value, this, out)) {
            putStandard(value, out);
        }
    }

    /** As {@link #put}, but an array goes by its contents, as {@code Arrays.equals} or {@code deepEquals} has it. */
    void putField(@Nullable Object value, Framer out) {
        boolean isPlain = registry == null || !registry.coversStringOrLong;
        if (isPlain && value instanceof String text) { // Here too, since C2 does not inline the recursive put.
            out.putString(text);
        } else if (isPlain && value instanceof Long number) {
            out.putLong(number);
        } else if (value == null || !value.getClass().isArray()) {
            put(value, out);
        } else if (registry == null || !registry.put(value, this, out)) {
            putArray(value, out);
        }
    }

    private void putArray(Object array, Framer out) {
        // Empty arrays of two primitive types are unequal, whereas an Object[] may equal a String[].
        char type = array instanceof Object[] ? 'L' : array.getClass().getName().charAt(1);
        out.open(Kind.ARRAY).mark(type);
        if (array instanceof byte[] bytes) {
            out.putBytes(bytes);
        } else {
            for (int i = 0, length = Array.getLength(array); i < length; i++) {
                putField(Array.get(array, i), out);
            }
        }
        out.end();
    }

    /** Each test for one of the commonest classes is a single comparison. */
    private void putStandard(Object value, Framer out) {
        if (value instanceof String text) {
            out.putString(text);
        } else if (value instanceof Record) {
            putRecord(value, out);
        } else if (value instanceof Long number) {
            out.putLong(number);
        } else if (value instanceof Integer number) {
            out.putInt(number);
        } else if (value instanceof LocalDate date) {
            JdkValues.putDate(date, out);
        } else if (value instanceof UUID id) {
            JdkValues.putUuid(id, out);
        } else if (value instanceof Enum<?> constant) {
            JdkValues.putEnum(constant, out);
        } else {
            putOther(Kind.of(value.getClass()), value, out);
        }
    }

    private void putRecord(Object record, Framer out) {
        Object plan = RecordReader.plan(record.getClass());
        boolean isSure = out.table == null || Equality.of(record.getClass()) == Equality.BY_CONTENTS;
        if (isSure && plan instanceof Object[] getters) {
            RecordReader.put(record, getters, this, out);
            return;
        }
        Kind kind = Kind.of(record.getClass());
        if (kind.isOpenToAnyEquals() && (plan instanceof Object[] || plan.equals(RecordReader.UNKNOWN_EQUALITY))) {
            putOther(kind, record, out); // It has the equality of the List or other interface that it implements.
        } else if (!(plan instanceof Object[] getters)) {
            refuse(record, (String) plan, true, out);
        } else if (!requireNonNull(out.table).putIfOpaque(kind, record, out)) {
            RecordReader.put(record, getters, this, out);
        }
    }

    private void putOther(Kind kind, Object value, Framer out) {
        if (out.table != null && kind.isOpenToAnyEquals() && out.table.putIfOpaque(kind, value, out)) {
            return;
        }
        switch (kind) {
            case OPTIONAL -> put(((Optional<?>) value).orElse(null), out.open(kind.marker));
            case INDEXED_LIST -> putIndexed((List<?>) value, out.open(kind.marker));
            case LIST -> putIterated((List<?>) value, out.open(kind.marker));
            case ENTRY -> putKeyAndValue((Map.Entry<?, ?>) value, out.open(kind.marker));
            case SET -> putSet((Set<?>) value, out.open(kind.marker));
            case MAP -> putMap((Map<?, ?>) value, out.open(kind.marker));
            default -> {
                if (!JdkValues.put(kind, value, out)) {
                    refuse(
                            value,
                            whyNot(kind, value),
                            kind == Kind.UNKNOWN && !value.getClass().isArray(),
                            out);
                }
                return;
            }
        }
        out.end();
    }

    private void putIndexed(List<?> list, Framer out) {
        for (int i = 0, size = list.size(); i < size; i++) {
            put(list.get(i), out);
        }
    }

    private void putIterated(List<?> list, Framer out) {
        for (Object element : list) {
            put(element, out);
        }
    }

    private void putKeyAndValue(Map.Entry<?, ?> entry, Framer out) {
        put(entry.getKey(), out);
        put(entry.getValue(), out);
    }

    private void putSet(Set<?> set, Framer out) {
        Sorter.Group group = startSorting(set, out);
        for (Object element : set) {
            put(element, out);
            group.endElement();
        }
        group.finish();
    }

    private void putMap(Map<?, ?> map, Framer out) {
        Sorter.Group group = startSorting(map, out);
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            putKeyAndValue(entry, out);
            group.endElement();
        }
        group.finish();
    }

    /** The limits would find a cycle too, but only after holding many copies of the other elements. */
    private Sorter.Group startSorting(Object collection, Framer out) {
        Sorter.Group group = out.startSortingWithinLimit(collection, this);
        if (group.isInsideItself()) {
            throw Framer.tooDeep();
        }
        return group;
    }

    private static void refuse(Object value, String reason, boolean aFunnelWouldHelp, Framer out) {
        if (out.table == null || !out.table.putUnknown(value, out)) {
            String advice = aFunnelWouldHelp
                    ? ". Pass a Funnel that puts the fields that its equals compares, such as one from"
                            + " Funnel.builder().addFields"
                    : "";
            throw new UnsupportedValueException(value.getClass(), reason + advice);
        }
    }

    private static String whyNot(Kind kind, Object value) {
        return switch (kind) {
            case URL -> "the equals of a URL looks up its host, so use a URI";
            case PATH -> "each file system has its own rule for equal paths, so use the path's toString()";
            case IDENTITY_MAP -> "it compares its keys and values by identity, so copy it to another Map";
            default ->
                value.getClass().isArray()
                        ? "an array equals only itself, so wrap it in a List or a ByteBuffer. If it is a field that a"
                                + " class of yours compares by contents, give that field to Funnel.builder().addFields"
                        : "Funnel.standard() does not know the type";
        };
    }

    private Object writeReplace() {
        return registry == null ? new SerialFunnel(null, null) : registry.serialForm();
    }

    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw new InvalidObjectException("A funnel is stored as a SerialFunnel");
    }
}
