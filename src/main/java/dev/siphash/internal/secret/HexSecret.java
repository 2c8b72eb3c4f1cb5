package dev.siphash.internal.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/**
 * Writes a secret in hex, and reads it in the forms that {@code SipHashKey.fromHex} lists.
 *
 * <p>Branches depend on whether a char is a digit, but never on which digit it is. Messages give positions and never
 * chars, since a rejected text is probably still most of a secret.
 */
public final class HexSecret {
    private static final char BYTE_ORDER_MARK = '\ufeff';

    private HexSecret() {}

    public static byte[] parse(CharSequence text, int length) {
        int start = 0;
        int end = text.length();
        while (start < end && (text.charAt(start) == BYTE_ORDER_MARK || isWhiteSpace(text.charAt(start)))) {
            start++;
        }
        while (start < end && isWhiteSpace(text.charAt(end - 1))) {
            end--;
        }
        if (end - start >= 2 && (text.charAt(start + 1) | 0x20) == 'x' && text.charAt(start) == '0') {
            start += 2;
        }

        byte[] secret = new byte[length];
        int digits = 0;
        for (int i = start; i < end; i++) {
            int digit = digitValue(text.charAt(i));
            if (digit < 0) {
                checkSeparator(text, i, digits, i + 1 == end, length);
                continue;
            }
            if (digits < 2 * length) {
                secret[digits / 2] = (byte) ((secret[digits / 2] << 4) | digit);
            }
            digits++;
        }
        if (digits != 2 * length) {
            throw refusal(length, "it has " + digits + " digits");
        }
        return secret;
    }

    /** In lower case. The JDK's formatter would look each digit up in a table. */
    public static String format(byte[] secret) {
        byte[] text = new byte[2 * secret.length];
        for (int i = 0; i < text.length; i++) {
            int digit = (secret[i / 2] >> (i % 2 == 0 ? 4 : 0)) & 0xf;
            int isLetter = (9 - digit) >> 31;
            text[i] = (byte) ('0' + digit + (isLetter & ('a' - '0' - 10)));
        }
        return new String(text, ISO_8859_1);
    }

    /** Between two bytes there may be one colon, one hyphen, or any number of spaces. */
    private static void checkSeparator(CharSequence text, int index, int digitsBefore, boolean isLast, int length) {
        char c = text.charAt(index);
        if (c != ' ' && c != ':' && c != '-') {
            String kind = c == '\n' || c == '\r' ? " is a line break" : " is not a hex digit";
            throw refusal(length, "character " + (index + 1) + kind);
        }
        if (digitsBefore == 0 || digitsBefore % 2 != 0 || isLast || !mayFollow(text.charAt(index - 1), c)) {
            throw refusal(length, "the separator at character " + (index + 1) + " is not between two whole bytes");
        }
    }

    private static boolean mayFollow(char previous, char separator) {
        return digitValue(previous) >= 0 || (previous == ' ' && separator == ' ');
    }

    /** Digits are ruled out first, because the JDK looks a char up in a table. */
    private static boolean isWhiteSpace(char c) {
        return digitValue(c) < 0 && (Character.isWhitespace(c) || Character.isSpaceChar(c));
    }

    /** 0 to 15, or -1, without a branch or a table. */
    private static int digitValue(char c) {
        int decimal = c - '0';
        int letter = (c | 0x20) - 'a';
        int notDecimal = (decimal | (9 - decimal)) >> 31;
        int notLetter = (letter | (5 - letter)) >> 31;
        return (decimal | notDecimal) & ((letter + 10) | notLetter);
    }

    private static IllegalArgumentException refusal(int length, String cause) {
        return new IllegalArgumentException(
                "The secret must be " + length + " bytes, as " + 2 * length + " hex digits, but " + cause);
    }
}
