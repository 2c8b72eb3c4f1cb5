package dev.siphash.internal.buffer;

import dev.siphash.internal.Bytes;

/** Shortcuts for strings that turn out to be ASCII, whose chars are their own UTF-8. */
final class Ascii {
    /** A packed word is negative when one of its chars is not ASCII. */
    private static final long NOT_ASCII = -1;

    private static final long HIGH_BITS = 0x8080808080808080L;

    /** From this many chars, copying in bulk and then checking the copy is the faster way. */
    static final int BULK = 16;

    /** From this many chars, a string goes to the JDK's encoder, and so never waits long for {@link #isLatin1}. */
    private static final int LONG = 128;

    private Ascii() {}

    /** Packs the first eight chars of {@code text}, or as many as it has, from loads that overlap. */
    static long lowWord(String text) {
        int length = text.length();
        if (length >= 4) {
            int second = Math.min(length, 8) - 4;
            return packFour(text, 0) | (packFour(text, second) << (8 * second));
        }
        if (length == 0) {
            return 0;
        }
        int middle = length >> 1;
        int last = length - 1;
        long a = text.charAt(0);
        long b = text.charAt(middle);
        long c = text.charAt(last);
        return (a | b | c) < 0x80 ? a | (b << (8 * middle)) | (c << (8 * last)) : NOT_ASCII;
    }

    /** Packs the chars after the first eight, of fewer than sixteen. */
    static long highWord(String text) {
        int length = text.length();
        if (length < 8) {
            return 0;
        }
        long lastEight = packFour(text, length - 8) | (packFour(text, length - 4) << 32);
        return lastEight >> 8 >> (8 * (15 - length));
    }

    private static long packFour(String text, int index) {
        int a = text.charAt(index);
        int b = text.charAt(index + 1);
        int c = text.charAt(index + 2);
        int d = text.charAt(index + 3);
        return (a | b | c | d) < 0x80 ? a | (b << 8) | (c << 16) | (d << 24) : NOT_ASCII;
    }

    /** Copies a string as bytes if it is ASCII and not {@link #LONG}, and tells whether it was. */
    static boolean copy(String text, byte[] target, int offset) {
        int length = text.length();
        return length < BULK ? copyEach(text, target, offset) : length < LONG && copyInBulk(text, target, offset);
    }

    /** A switch on the length is faster if that never varies, but is slower in most programs. */
    static boolean copyEach(String text, byte[] target, int offset) {
        int seen = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > 0xff) { // Free for a string stored as one byte a char, and then nothing need be widened.
                return false;
            }
            target[offset + i] = (byte) c;
            seen |= (byte) c;
        }
        return seen >= 0;
    }

    @SuppressWarnings("deprecation") // The only bulk read of a String's bytes that allocates nothing.
    private static boolean copyInBulk(String text, byte[] target, int offset) {
        int length = text.length();
        if (!isLatin1(text)) {
            return false;
        }
        text.getBytes(0, length, target, offset);
        long seen = Bytes.getLong(target, offset + length - 8);
        for (int i = offset, end = offset + length - 8; i < end; i += 8) {
            seen |= Bytes.getLong(target, i);
        }
        return (seen & HIGH_BITS) == 0;
    }

    /**
     * C2 may delete this loop for a string stored as one byte a char. If it does not, a hash takes about 40% longer.
     * With bounds other than the string's own, that happened in half of the JVMs on JDK 25.
     */
    private static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xff) {
                return false;
            }
        }
        return true;
    }
}
