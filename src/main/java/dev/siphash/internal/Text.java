package dev.siphash.internal;

/**
 * Text as message bytes, for every family.
 *
 * <p>UTF-8 here is WTF-8: a lone surrogate is written as its own three bytes. The JDK writes {@code ?} for each of
 * them, which would give an attacker any number of strings that collide under every key.
 *
 * <p>An ASCII string goes straight into two words if it is short, and is copied in bulk if not. All other text is read
 * in chunks into a {@code char[]}, so that the encoding loops do not slow down when a program uses many kinds of text.
 */
public final class Text {
    /** How many chars are encoded at a time. */
    static final int CHUNK = 256;

    /** An ASCII string up to this long is hashed in one call of the kernel. */
    private static final int WHOLE_ASCII_LIMIT = 1024;

    private static final PerThread<byte[]> ASCII_BYTES = new PerThread<>(() -> new byte[WHOLE_ASCII_LIMIT]);

    private Text() {}

    public static long hashUtf8(Kernel kernel, long[] initialState, CharSequence text) {
        if (text instanceof String string && string.length() < Kernel.SHORT_LIMIT) {
            long low = Ascii.lowWord(string);
            long high = Ascii.highWord(string);
            if ((low | high) >= 0) {
                return kernel.hashShort(initialState, low, high, string.length());
            }
            return hashAnyUtf8(kernel, initialState, text);
        }
        return hashLongUtf8(kernel, initialState, text);
    }

    private static long hashLongUtf8(Kernel kernel, long[] initialState, CharSequence text) {
        if (text instanceof String string && string.length() <= WHOLE_ASCII_LIMIT) {
            byte[] bytes = ASCII_BYTES.get();
            if (Ascii.copy(string, 0, string.length(), bytes, 0)) {
                return kernel.hash(initialState, bytes, 0, string.length());
            }
        }
        return hashAnyUtf8(kernel, initialState, text);
    }

    private static long hashAnyUtf8(Kernel kernel, long[] initialState, CharSequence text) {
        try (Accumulator message = Accumulator.borrow(kernel, initialState)) {
            putAnyUtf8(message, text);
            return message.hash();
        }
    }

    public static long hashUtf16(Kernel kernel, long[] initialState, CharSequence text) {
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
        putAnyUtf8(message, text);
    }

    public static void putUtf16(Accumulator message, CharSequence text) {
        char[] chars = message.chars();
        byte[] out = message.pending;
        int length = text.length();
        int next = 0;
        while (next < length) {
            int start = message.count;
            int count = Math.min(Math.min(length - next, CHUNK), (message.capacity - start + 1) / 2);
            getChars(text, next, count, chars);
            // The last word may take in stale chars, which land past the end of the message.
            for (int i = 0; i < count; i += 4) {
                long word = chars[i]
                        | ((long) chars[i + 1] << 16)
                        | ((long) chars[i + 2] << 32)
                        | ((long) chars[i + 3] << 48);
                Bytes.putLong(out, start + 2 * i, word);
            }
            message.advanceTo(start + 2 * count);
            next += count;
        }
    }

    private static void putAnyUtf8(Accumulator message, CharSequence text) {
        int length = text.length();
        int next = 0;
        while (next < length) {
            int fitting = Math.min(length - next, message.capacity - message.count);
            if (fitting >= Kernel.SHORT_LIMIT
                    && text instanceof String string
                    && Ascii.copy(string, next, next + fitting, message.pending, message.count)) {
                message.advanceTo(message.count + fitting);
                next += fitting;
            } else {
                next += encodeChunk(message, text, next, Math.min(length - next, CHUNK));
            }
        }
    }

    /** Returns how many chars it took, which is one fewer than offered if the last may start a pair. */
    private static int encodeChunk(Accumulator message, CharSequence text, int from, int offered) {
        char[] chars = message.chars();
        getChars(text, from, offered, chars);
        int count = offered == CHUNK && Character.isHighSurrogate(chars[CHUNK - 1]) ? CHUNK - 1 : offered;
        int next = 0;
        while (next < count) {
            next = encode(message, chars, next, count);
        }
        return count;
    }

    /** Encodes until the message's buffer is full or the chars end, and returns the index of the next char. */
    private static int encode(Accumulator message, char[] chars, int from, int to) {
        byte[] out = message.pending;
        int capacity = message.capacity;
        int end = message.count;
        int i = from;
        while (i < to && end < capacity) {
            char c = chars[i++];
            int bytes;
            int size;
            if (c < 0x80) {
                bytes = c;
                size = 1;
            } else if (c < 0x800) {
                bytes = 0x80c0 | (c >> 6) | ((c & 0x3f) << 8);
                size = 2;
            } else if (!Character.isHighSurrogate(c) || i == to || !Character.isLowSurrogate(chars[i])) {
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
        message.advanceTo(end);
        return i;
    }

    private static void getChars(CharSequence text, int from, int count, char[] target) {
        if (text instanceof String string) {
            string.getChars(from, from + count, target, 0);
        } else if (text instanceof StringBuilder builder) {
            builder.getChars(from, from + count, target, 0);
        } else {
            for (int i = 0; i < count; i++) {
                target[i] = text.charAt(from + i);
            }
        }
    }
}
