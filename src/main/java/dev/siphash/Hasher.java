package dev.siphash;

import static java.util.Objects.checkFromIndexSize;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Output;
import dev.siphash.internal.buffer.Accumulator;
import dev.siphash.internal.buffer.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Hashes a message that comes in pieces. Get one from {@link HashKey#newHasher()}, and use it on one thread at a time.
 *
 * <pre>{@code
 * SipHashKey key = SipHashKey.random();
 * Hasher hasher = key.newHasher().updateUtf8("user:").updateUtf8("42");
 * assert hasher.hash() == key.hashUtf8("user:42");
 * }</pre>
 *
 * <p>The pieces' bytes are simply joined, so {@code "ab", "c"} and {@code "a", "bc"} are one message. To keep fields
 * apart, use a {@link Funnel}. Reading a result leaves the message as it is, and more can be added afterwards. Bytes,
 * numbers and bad arguments are treated as in {@link HashKey}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class Hasher {
    private static final int READ_SIZE = 32 * 1024;

    private final HashKey key;
    private final Accumulator message;
    private byte @Nullable [] readBuffer;

    Hasher(HashKey key) {
        this.key = key;
        this.message = new Accumulator().start(key.kernel, key.initialState);
    }

    /**
     * Appends an array.
     *
     * @param in the bytes
     * @return this hasher
     */
    public Hasher update(byte[] in) {
        message.appendBytes(in, 0, in.length);
        return this;
    }

    /**
     * Appends part of an array.
     *
     * @param in holds the bytes
     * @param offset where they start
     * @param length how many there are
     * @return this hasher
     */
    public Hasher update(byte[] in, int offset, int length) {
        checkFromIndexSize(offset, length, in.length);
        message.appendBytes(in, offset, length);
        return this;
    }

    /**
     * Appends a buffer's remaining bytes, and moves its position to its limit.
     *
     * @param in the bytes
     * @return this hasher
     */
    public Hasher update(ByteBuffer in) {
        message.appendBytes(Bytes.of(in), Bytes.start(in), in.remaining());
        in.position(in.limit());
        return this;
    }

    /**
     * Appends the rest of a stream, and leaves it open.
     *
     * @param in the stream
     * @return this hasher
     * @throws IOException if reading fails; what was read before that has been appended
     */
    public Hasher update(InputStream in) throws IOException {
        read(in, message);
        return this;
    }

    /**
     * Appends a file of any size, in constant memory.
     *
     * @param file the file
     * @return this hasher
     * @throws IOException if reading fails; nothing has then been appended
     */
    public Hasher update(Path file) throws IOException {
        Accumulator draft = new Accumulator();
        draft.copyFrom(message);
        try (InputStream in = Files.newInputStream(file)) {
            read(in, draft);
        }
        message.copyFrom(draft);
        return this;
    }

    /**
     * Appends a structured value, framed as {@link Sink} describes. If the funnel throws, nothing is appended.
     *
     * @param <T> the value's type
     * @param value passed to the funnel as it is, even if null
     * @param funnel describes the value
     * @return this hasher
     */
    public <T extends @Nullable Object> Hasher update(T value, Funnel<? super T> funnel) {
        Sink.append(message, value, funnel);
        return this;
    }

    /**
     * Appends one byte.
     *
     * @param value the byte
     * @return this hasher
     */
    public Hasher updateByte(byte value) {
        message.appendWord(value, Byte.BYTES);
        return this;
    }

    /**
     * Appends an {@code int}'s four bytes.
     *
     * @param value the number
     * @return this hasher
     */
    public Hasher updateInt(int value) {
        message.appendWord(value, Integer.BYTES);
        return this;
    }

    /**
     * Appends a {@code long}'s eight bytes.
     *
     * @param value the number
     * @return this hasher
     */
    public Hasher updateLong(long value) {
        message.appendWord(value, Long.BYTES);
        return this;
    }

    /**
     * Appends text, encoded as by {@link HashKey#hashUtf8}. Each call is encoded by itself, so a surrogate pair that is
     * cut between two calls counts as two lone surrogates.
     *
     * @param text the text
     * @return this hasher
     */
    public Hasher updateUtf8(CharSequence text) {
        Text.appendUtf8(message, text);
        return this;
    }

    /**
     * Appends text, encoded as by {@link HashKey#hashUtf16}.
     *
     * @param text the text
     * @return this hasher
     */
    public Hasher updateUtf16(CharSequence text) {
        Text.appendUtf16(message, text);
        return this;
    }

    /** {@return the hash of the message so far} */
    public long hash() {
        return message.hash();
    }

    /** {@return the tag of the message so far} */
    public byte[] tag() {
        byte[] tag = new byte[key.tagLength()];
        tag(tag, 0);
        return tag;
    }

    /**
     * Writes the tag of the message so far.
     *
     * @param out receives {@link HashKey#tagLength()} bytes
     * @param offset where the tag goes
     */
    public void tag(byte[] out, int offset) {
        checkFromIndexSize(offset, key.tagLength(), out.length);
        message.finish(Output.WRITE, out, offset);
    }

    /**
     * Writes the tag of the message so far to a buffer.
     *
     * @param out receives the tag at its position, which advances by {@link HashKey#tagLength()}
     * @throws ReadOnlyBufferException if {@code out} is read-only
     * @throws BufferOverflowException if the tag does not fit in {@code out}
     */
    public void tag(ByteBuffer out) {
        if (out.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        if (out.remaining() < key.tagLength()) {
            throw new BufferOverflowException();
        }
        message.finish(Output.WRITE, Bytes.of(out), Bytes.start(out));
        out.position(out.position() + key.tagLength());
    }

    /**
     * {@return whether a tag is right for the message so far} As {@link HashKey#verify(byte[], byte[])}.
     *
     * @param tag the tag to check
     */
    public boolean verify(byte[] tag) {
        return tag.length == key.tagLength() && message.finish(Output.COMPARE, tag, 0) == 0;
    }

    /**
     * {@return whether a tag is right for the message so far} As {@link #verify(byte[])}, for a buffer's remaining
     * bytes.
     *
     * @param tag the tag to check, which is not consumed
     */
    public boolean verify(ByteBuffer tag) {
        return tag.remaining() == key.tagLength()
                && message.finish(Output.COMPARE, Bytes.of(tag), Bytes.start(tag)) == 0;
    }

    /**
     * Empties the message, and keeps the key.
     *
     * @return this hasher
     */
    public Hasher reset() {
        message.start(key.kernel, key.initialState);
        return this;
    }

    /** {@return an independent hasher with the same key and the same message so far} */
    public Hasher copy() {
        Hasher copy = new Hasher(key);
        copy.message.copyFrom(message);
        return copy;
    }

    /** {@return the name of the function, and nothing of the secret or the message} */
    @Override
    public String toString() {
        return key.algorithm() + " hasher";
    }

    private void read(InputStream in, Accumulator target) throws IOException {
        if (readBuffer == null) {
            readBuffer = new byte[READ_SIZE];
        }
        byte[] buffer = readBuffer;
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
            target.appendBytes(buffer, 0, length);
        }
    }
}
