package dev.siphash.internal.buffer;

import dev.siphash.internal.Kernel;
import dev.siphash.internal.ScratchPool;

/**
 * Text as a message, for every family. An ASCII string goes straight into two words if it is short. Other text goes
 * through an {@link Encoder}, and needs an {@link Accumulator} only if it is longer than one chunk.
 */
public final class Text {
    private static final ScratchPool<Accumulator> LONG_MESSAGES = new ScratchPool<>(Accumulator::new);

    private Text() {}

    public static long hashUtf8(Kernel kernel, long[] initialState, CharSequence text) {
        if (text instanceof String string && string.length() < Words.LIMIT) {
            long low = Ascii.lowWord(string);
            long high = low < 0 ? low : Ascii.highWord(string);
            if ((low | high) >= 0) {
                return Words.hash(kernel, initialState, low, high, string.length());
            }
        }
        return hashEncoded(kernel, initialState, text, true);
    }

    public static long hashUtf16(Kernel kernel, long[] initialState, CharSequence text) {
        return hashEncoded(kernel, initialState, text, false);
    }

    public static void appendUtf8(Accumulator message, CharSequence text) {
        if (!(text instanceof String string && message.appendIfAscii(string))) {
            appendEncoded(message, text, true);
        }
    }

    public static void appendUtf16(Accumulator message, CharSequence text) {
        appendEncoded(message, text, false);
    }

    /**
     * Kept too long for C2 to inline. Under a caller as deep as a map's {@code get}, it would reach its limit of depth
     * just above {@code charAt}, and make several calls for each char.
     */
    private static long hashEncoded(Kernel kernel, long[] initialState, CharSequence text, boolean isUtf8) {
        int length = text.length();
        try (Encoder encoder = Encoder.borrow()) {
            // One of under two words has been found not to be ASCII already.
            if (isUtf8 && length >= Words.LIMIT && text instanceof String string && encoder.copyIfAscii(string)) {
                return kernel.hashBuffer(initialState, encoder.bytes(), encoder.size());
            }
            int next = isUtf8 ? encoder.utf8(text, 0, length) : encoder.utf16(text, 0, length);
            if (next == length) {
                return encoder.size() < Kernel.STRIDE
                        ? kernel.hashBuffer(initialState, encoder.bytes(), encoder.size())
                        : kernel.hash(initialState, encoder.bytes(), 0, encoder.size());
            }
            try (Accumulator message = LONG_MESSAGES.borrow()) {
                message.start(kernel, initialState).appendBytes(encoder.bytes(), 0, encoder.size());
                while (next < length) {
                    next = isUtf8 ? encoder.utf8(text, next, length) : encoder.utf16(text, next, length);
                    message.appendBytes(encoder.bytes(), 0, encoder.size());
                }
                return message.hash();
            }
        }
    }

    private static void appendEncoded(Accumulator message, CharSequence text, boolean isUtf8) {
        try (Encoder encoder = Encoder.borrow()) {
            for (int next = 0, length = text.length(); next < length; ) {
                next = isUtf8 ? encoder.utf8(text, next, length) : encoder.utf16(text, next, length);
                message.appendBytes(encoder.bytes(), 0, encoder.size());
            }
        }
    }
}
