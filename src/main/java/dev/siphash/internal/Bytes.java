package dev.siphash.internal;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.lang.invoke.MethodHandles.byteBufferViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/**
 * Little-endian access to <i>memory</i>: a {@code byte[]} or a {@link ByteBuffer}, passed as {@code Object}.
 *
 * <p>A wrapper type would be allocated wherever escape analysis gave up. The type test costs nothing in a loop, since
 * C2 moves it out. A buffer's position and byte order are neither used nor changed. On JDK 17 a direct buffer is
 * slower than an array, because C2 puts a barrier around each read of one.
 */
@SuppressWarnings("ReturnValueIgnored") // See the static initialiser.
public final class Bytes {
    private static final VarHandle ARRAY_LONG = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
    private static final VarHandle ARRAY_INT = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle BUFFER_LONG = byteBufferViewVarHandle(long[].class, LITTLE_ENDIAN);
    private static final VarHandle BUFFER_INT = byteBufferViewVarHandle(int[].class, LITTLE_ENDIAN);

    static {
        // Loads JDK classes that the buffer handles name but never use. Until something does, C2 will not inline them
        // ("unloaded signature classes"), and short buffers take twice as long.
        try {
            Buffer.class.getDeclaredMethods();
            Buffer.class.getDeclaredFields();
        } catch (SecurityException denied) {
            // It was only a hint.
        }
    }

    private Bytes() {}

    /** A buffer as memory: its array where it shows one, since arrays are read faster. */
    @SuppressWarnings("ByteBufferBackingArray") // start adds the offset.
    public static Object of(ByteBuffer buffer) {
        return buffer.hasArray() ? buffer.array() : buffer;
    }

    /** The index of a buffer's position in {@link #of its memory}. */
    public static int start(ByteBuffer buffer) {
        return buffer.position() + (buffer.hasArray() ? buffer.arrayOffset() : 0);
    }

    public static long getLong(Object memory, int index) {
        return memory instanceof byte[] array
                ? (long) ARRAY_LONG.get(array, index)
                : (long) BUFFER_LONG.get((ByteBuffer) memory, index);
    }

    public static long getUnsignedInt(Object memory, int index) {
        return Integer.toUnsignedLong(getInt(memory, index));
    }

    public static int getInt(Object memory, int index) {
        return memory instanceof byte[] array
                ? (int) ARRAY_INT.get(array, index)
                : (int) BUFFER_INT.get((ByteBuffer) memory, index);
    }

    public static long getUnsignedByte(Object memory, int index) {
        return (memory instanceof byte[] array ? array[index] : ((ByteBuffer) memory).get(index)) & 0xffL;
    }

    /** The {@code length % 8} bytes that follow a range's whole words, as a number. Reads only inside the range. */
    public static long tail(Object memory, int offset, int length) {
        return length < 8 ? partialWord(memory, offset, length) : tailBefore(memory, offset + length, length);
    }

    /** The {@code length % 8} bytes before {@code end}, as a number. Reads all eight. */
    public static long tailBefore(Object memory, int end, int length) {
        // Java takes a shift count mod 64, so these are 1 and 63 - 8 * (length % 8). One shift could not reach 64.
        return getLong(memory, end - 8) >>> 1 >>> ~(8 * length);
    }

    /** 0 to 7 bytes as a number, from loads that overlap. */
    public static long partialWord(Object memory, int offset, int length) {
        if (length >= 4) {
            int second = length - 4;
            return getUnsignedInt(memory, offset) | (getUnsignedInt(memory, offset + second) << (8 * second));
        }
        if (length == 0) {
            return 0;
        }
        int middle = length >> 1;
        int last = length - 1;
        return getUnsignedByte(memory, offset)
                | (getUnsignedByte(memory, offset + middle) << (8 * middle))
                | (getUnsignedByte(memory, offset + last) << (8 * last));
    }

    /** Small enough for C2 to inline even in a branch that is seldom taken, which the general form is not. */
    public static void putLong(byte[] array, int index, long value) {
        ARRAY_LONG.set(array, index, value);
    }

    public static void putLong(Object memory, int index, long value) {
        if (memory instanceof byte[] array) {
            putLong(array, index, value);
        } else {
            BUFFER_LONG.set((ByteBuffer) memory, index, value);
        }
    }

    public static void putInt(byte[] array, int index, int value) {
        ARRAY_INT.set(array, index, value);
    }

    public static void putInt(Object memory, int index, int value) {
        if (memory instanceof byte[] array) {
            putInt(array, index, value);
        } else {
            BUFFER_INT.set((ByteBuffer) memory, index, value);
        }
    }

    public static void copy(Object memory, int offset, byte[] target, int targetOffset, int length) {
        if (memory instanceof byte[] array) {
            System.arraycopy(array, offset, target, targetOffset, length);
        } else {
            ((ByteBuffer) memory).get(offset, target, targetOffset, length);
        }
    }
}
