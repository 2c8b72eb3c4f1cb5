package dev.siphash.internal.buffer;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Scratch;
import dev.siphash.internal.ScratchPool;
import java.util.Arrays;

/**
 * Turns text into bytes, a chunk at a time, in buffers of its own.
 *
 * <p>UTF-8 here is WTF-8: a lone surrogate is written as its own three bytes. The JDK writes {@code ?} for each of
 * them, which would give an attacker any number of strings that collide under every key.
 *
 * <p>Text other than an ASCII string is first read into a {@code char[]}, so that the encoding loops do not slow down
 * when a program uses many kinds of text.
 */
final class Encoder extends Scratch {
    /** Large enough that long text pays little for being hashed in parts. */
    static final int MAX_CHUNK = 1024;

    private static final int FIRST_CHUNK = 128;
    private static final ScratchPool<Encoder> POOL = new ScratchPool<>(Encoder::new);

    private char[] chars = new char[FIRST_CHUNK];
    private byte[] bytes = bytesFor(FIRST_CHUNK);
    private int size;

    private Encoder() {}

    static Encoder borrow() {
        return POOL.borrow();
    }

    /** Holds the latest chunk. */
    byte[] bytes() {
        return bytes;
    }

    /** The length of the latest chunk in bytes. */
    int size() {
        return size;
    }

    /** Encodes a chunk of the chars {@code from} to {@code to}, and returns the index of the next. */
    int utf8(CharSequence text, int from, int to) {
        int count = makeRoom(to - from);
        if (text instanceof String string && Ascii.copy(string, from, from + count, bytes, 0)) {
            size = count;
            return from + count;
        }
        getChars(text, from, count);
        if (from + count < to && Character.isHighSurrogate(chars[count - 1])) {
            count--; // It may start a pair.
        }
        size = encode(chars, count, bytes);
        return from + count;
    }

    /** As {@link #utf8}, at two bytes for each char. */
    int utf16(CharSequence text, int from, int to) {
        int count = makeRoom(to - from);
        getChars(text, from, count);
        char[] in = chars;
        // The last word may take in stale chars, which land past the end of the chunk.
        for (int i = 0; i < count; i += 4) {
            long word = in[i] | ((long) in[i + 1] << 16) | ((long) in[i + 2] << 32) | ((long) in[i + 3] << 48);
            Bytes.putLong(bytes, 2 * i, word);
        }
        size = 2 * count;
        return from + count;
    }

    /** Two words as a chunk. */
    byte[] words(long low, long high) {
        Bytes.putLong(bytes, 0, low);
        Bytes.putLong(bytes, Long.BYTES, high);
        return bytes;
    }

    @Override
    protected void erase() {
        Arrays.fill(chars, '\0');
        Arrays.fill(bytes, (byte) 0);
    }

    /** Returns how many of the chars fit. */
    private int makeRoom(int wanted) {
        if (wanted > chars.length && chars.length < MAX_CHUNK) {
            bytes = bytesFor(MAX_CHUNK);
            chars = new char[MAX_CHUNK];
        }
        return Math.min(wanted, MAX_CHUNK);
    }

    /** Three bytes for each char, and one for the last store of four to overhang. */
    private static byte[] bytesFor(int chars) {
        return new byte[3 * chars + 1];
    }

    private static int encode(char[] chars, int count, byte[] out) {
        int end = 0;
        int i = 0;
        while (i < count) {
            char c = chars[i++];
            int bytes;
            int size;
            if (c < 0x80) {
                bytes = c;
                size = 1;
            } else if (c < 0x800) {
                bytes = 0x80c0 | (c >> 6) | ((c & 0x3f) << 8);
                size = 2;
            } else if (!Character.isHighSurrogate(c) || i == count || !Character.isLowSurrogate(chars[i])) {
                bytes = 0x8080e0 | (c >> 12) | (((c >> 6) & 0x3f) << 8) | ((c & 0x3f) << 16);
                size = 3;
            } else {
                int point = Character.toCodePoint(c, chars[i++]);
                int firstTwo = 0x80f0 | (point >> 18) | (((point >> 12) & 0x3f) << 8);
                int lastTwo = 0x8080 | ((point >> 6) & 0x3f) | ((point & 0x3f) << 8);
                bytes = firstTwo | (lastTwo << 16);
                size = 4;
            }
            // One store for all four cases, or C2 makes an inner loop of the first that is costly to enter.
            Bytes.putInt(out, end, bytes);
            end += size;
        }
        return end;
    }

    private void getChars(CharSequence text, int from, int count) {
        if (text instanceof String string) {
            string.getChars(from, from + count, chars, 0);
        } else if (text instanceof StringBuilder builder) {
            builder.getChars(from, from + count, chars, 0);
        } else {
            for (int i = 0; i < count; i++) {
                chars[i] = text.charAt(from + i);
            }
        }
    }
}
