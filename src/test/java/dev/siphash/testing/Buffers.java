package dev.siphash.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;

/** The kinds of writable buffer that code could treat differently. None starts at the start of its storage. */
public enum Buffers {
    HEAP,
    HEAP_SLICE,
    DIRECT,
    DIRECT_LITTLE_ENDIAN;

    /** A buffer at position 3 whose remaining bytes are these, with zeros before them and after its limit. */
    public ByteBuffer holding(byte[] bytes) {
        int capacity = bytes.length + 8;
        ByteBuffer buffer = switch (this) {
            case HEAP -> ByteBuffer.allocate(capacity);
            case HEAP_SLICE -> ByteBuffer.allocate(capacity + 7).slice(7, capacity);
            case DIRECT -> ByteBuffer.allocateDirect(capacity);
            case DIRECT_LITTLE_ENDIAN -> ByteBuffer.allocateDirect(capacity).order(LITTLE_ENDIAN);
        };
        return buffer.put(3, bytes).limit(3 + bytes.length).position(3);
    }

    public static byte[] remaining(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }
}
