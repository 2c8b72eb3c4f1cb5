package dev.siphash.internal;

/**
 * Text as message bytes, for every family.
 *
 * <p>UTF-8 here is WTF-8: a lone surrogate is written as its own three bytes. The JDK writes {@code ?} for each of
 * them, which would give an attacker any number of strings that collide under every key.
 */
public final class Text {
    private Text() {}

    public static long hashUtf8(Kernel kernel, long[] initialState, CharSequence text) {
        if (text instanceof String string && string.length() < Kernel.SHORT_LIMIT) {
            long low = Ascii.lowWord(string);
            long high = Ascii.highWord(string);
            if ((low | high) >= 0) {
                return kernel.hashShort(initialState, low, high, string.length());
            }
        }
        try (Accumulator message = Accumulator.borrow(kernel, initialState)) {
            putLongUtf8(message, text);
            return message.hash();
        }
    }

    public static long hashUtf16(Kernel kernel, long[] initialState, CharSequence text) {
        int length = text.length();
        if (length < Kernel.SHORT_LIMIT / 2) {
            int split = Math.min(length, 4);
            return kernel.hashShort(
                    initialState, packChars(text, 0, split), packChars(text, split, length), 2 * length);
        }
        try (Accumulator message = Accumulator.borrow(kernel, initialState)) {
            putUtf16(message, text);
            return message.hash();
        }
    }

    public static void putUtf8(Accumulator message, CharSequence text) {
        if (text instanceof String string && string.length() < Kernel.SHORT_LIMIT) {
            long low = Ascii.lowWord(string);
            long high = Ascii.highWord(string);
            if ((low | high) >= 0) {
                int split = Math.min(string.length(), 8);
                message.putWord(low, split);
                message.putWord(high, string.length() - split);
                return;
            }
        }
        putLongUtf8(message, text);
    }

    public static void putUtf16(Accumulator message, CharSequence text) {
        int length = text.length();
        int whole = length & -4;
        for (int i = 0; i < whole; i += 4) {
            long low = charAt(text, i) | ((long) charAt(text, i + 1) << 16);
            long high = charAt(text, i + 2) | ((long) charAt(text, i + 3) << 16);
            message.putWord(low | (high << 32), 8);
        }
        message.putWord(packChars(text, whole, length), 2 * (length - whole));
    }

    /** Fills the message's buffer again and again: in one copy where that much is ASCII, and by encoding if not. */
    private static void putLongUtf8(Accumulator message, CharSequence text) {
        int length = text.length();
        int next = 0;
        while (next < length) {
            int fitting = Math.min(length - next, message.capacity - message.count);
            if (text instanceof String string
                    && Ascii.copy(string, next, next + fitting, message.pending, message.count)) {
                message.advanceTo(message.count + fitting);
                next += fitting;
            } else {
                next = encode(message, text, next, length);
            }
        }
    }

    /** Encodes until the buffer is full or the text ends, and returns the index of the next char. */
    private static int encode(Accumulator message, CharSequence text, int from, int length) {
        byte[] out = message.pending;
        int capacity = message.capacity;
        int end = message.count;
        int i = from;
        while (i < length && end < capacity) {
            char c = charAt(text, i++);
            if (c < 0x80) {
                out[end++] = (byte) c;
            } else if (c < 0x800) {
                Bytes.putInt(out, end, 0x80c0 | (c >> 6) | ((c & 0x3f) << 8));
                end += 2;
            } else if (Character.isHighSurrogate(c) && i < length && Character.isLowSurrogate(charAt(text, i))) {
                Bytes.putInt(out, end, fourBytes(Character.toCodePoint(c, charAt(text, i++))));
                end += 4;
            } else {
                Bytes.putInt(out, end, 0x8080e0 | (c >> 12) | (((c >> 6) & 0x3f) << 8) | ((c & 0x3f) << 16));
                end += 3;
            }
        }
        message.advanceTo(end);
        return i;
    }

    private static int fourBytes(int codePoint) {
        return 0x808080f0
                | (codePoint >> 18)
                | (((codePoint >> 12) & 0x3f) << 8)
                | (((codePoint >> 6) & 0x3f) << 16)
                | ((codePoint & 0x3f) << 24);
    }

    /** Up to four chars as little-endian pairs. */
    private static long packChars(CharSequence text, int from, int to) {
        long word = 0;
        for (int i = to - 1; i >= from; i--) {
            word = (word << 16) | charAt(text, i);
        }
        return word;
    }

    /** Keeps strings off the interface call, which is slow once a program has passed three kinds of text. */
    private static char charAt(CharSequence text, int index) {
        return text instanceof String string ? string.charAt(index) : text.charAt(index);
    }
}
