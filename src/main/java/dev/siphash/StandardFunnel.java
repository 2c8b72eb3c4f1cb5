package dev.siphash;

import dev.siphash.internal.UnsupportedValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * {@link Funnel#standard()}. Each value starts with a marker of its type and delimits itself, so the parts of a nested
 * value need nothing between them.
 */
final class StandardFunnel implements Funnel<@Nullable Object> {
    static final StandardFunnel INSTANCE = new StandardFunnel();

    // These continue Sink's markers.
    private static final int NULL = 0x10;
    private static final int BYTE = 0x11;
    private static final int SHORT = 0x12;
    private static final int CHAR = 0x13;
    private static final int FLOAT = 0x14;
    private static final int UUID_BITS = 0x15;
    private static final int ENUM = 0x16;
    private static final int BIG_INTEGER = 0x17;
    private static final int BIG_DECIMAL = 0x18;
    private static final int ADDRESS = 0x19;
    private static final int SOCKET_ADDRESS = 0x1a;
    private static final int OPTIONAL = 0x1b;
    private static final int LIST = 0x1c;
    private static final int ENTRY = 0x1d;
    private static final int RECORD = 0x1e;

    private StandardFunnel() {}

    @Override
    public void funnel(@Nullable Object value, Sink sink) {
        if (value instanceof String text) {
            sink.putString(text);
        } else if (value instanceof Record) {
            putRecord(value, sink);
        } else if (value instanceof Number number) {
            putNumber(number, sink);
        } else if (value == null) {
            sink.mark(NULL);
        } else {
            putOther(value, sink);
        }
    }

    private void putRecord(Object record, Sink sink) {
        RecordReader reader = RecordReader.of(record.getClass());
        if (reader.refusal() == null) {
            sink.open(RECORD).putLong(reader.typeId());
            reader.putComponents(record, sink);
            sink.close();
        } else if (reader.hasOwnEquality() && (record instanceof List || record instanceof Map.Entry)) {
            putContainer(record, sink);
        } else {
            throw new UnsupportedValueException(record.getClass(), reader.refusal());
        }
    }

    private static void putNumber(Number number, Sink sink) {
        if (number instanceof Long value) {
            sink.putLong(value);
        } else if (number instanceof Integer value) {
            sink.putInt(value);
        } else if (number instanceof Double value) {
            sink.putDouble(value);
        } else if (number instanceof Float value) {
            sink.markedInt(FLOAT, Float.floatToIntBits(value));
        } else if (number instanceof Short value) {
            sink.markedInt(SHORT, value);
        } else if (number instanceof Byte value) {
            sink.markedInt(BYTE, value);
        } else if (number instanceof BigInteger value) {
            sink.mark(BIG_INTEGER).putBytes(value.toByteArray());
        } else if (number instanceof BigDecimal value) {
            sink.markedInt(BIG_DECIMAL, value.scale())
                    .putBytes(value.unscaledValue().toByteArray());
        } else {
            throw unsupported(number);
        }
    }

    private void putOther(Object other, Sink sink) {
        if (other instanceof Boolean value) {
            sink.putBoolean(value);
        } else if (other instanceof Character value) {
            sink.markedInt(CHAR, value);
        } else if (other instanceof UUID value) {
            sink.markedLong(UUID_BITS, value.getMostSignificantBits()).putLong(value.getLeastSignificantBits());
        } else if (other instanceof Enum<?> value) {
            sink.markedLong(ENUM, TypeIds.of(value.getDeclaringClass())).putString(value.name());
        } else if (other instanceof ByteBuffer value) {
            sink.putBytes(value);
        } else if (other instanceof InetAddress value) {
            sink.mark(ADDRESS).putBytes(value.getAddress());
        } else if (other instanceof InetSocketAddress value) {
            putSocketAddress(value, sink);
        } else {
            putContainer(other, sink);
        }
    }

    private void putSocketAddress(InetSocketAddress address, Sink sink) {
        sink.markedInt(SOCKET_ADDRESS, address.getPort());
        if (address.isUnresolved()) {
            sink.putString(foldCase(address.getHostString()));
        } else {
            funnel(address.getAddress(), sink);
        }
    }

    /** Unresolved hosts compare with equalsIgnoreCase, which is this and not String.toLowerCase. */
    private static CharSequence foldCase(String host) {
        StringBuilder folded = new StringBuilder(host.length());
        host.codePoints().forEach(c -> folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c))));
        return folded;
    }

    private void putContainer(Object container, Sink sink) {
        if (container instanceof Optional<?> optional) {
            funnel(optional.orElse(null), sink.open(OPTIONAL));
        } else if (container instanceof List<?> list) {
            putElements(list, sink.open(LIST));
        } else if (container instanceof Map.Entry<?, ?> entry) {
            funnel(entry.getKey(), sink.open(ENTRY));
            funnel(entry.getValue(), sink);
        } else {
            throw unsupported(container);
        }
        sink.close();
    }

    private void putElements(List<?> list, Sink sink) {
        if (list instanceof RandomAccess) { // Saves allocating an iterator.
            for (int i = 0, size = list.size(); i < size; i++) {
                funnel(list.get(i), sink);
            }
        } else {
            for (Object element : list) {
                funnel(element, sink);
            }
        }
    }

    private static UnsupportedValueException unsupported(Object value) {
        Class<?> type = value.getClass();
        return new UnsupportedValueException(
                type,
                type.isArray()
                        ? "an array equals only itself, so wrap it in a List, a ByteBuffer or a class of your own"
                        : "Funnel.standard() does not know the type");
    }
}
