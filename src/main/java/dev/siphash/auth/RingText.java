package dev.siphash.auth;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringTokenizer;
import java.util.regex.Pattern;

/** Reads a ring's text. Any of it could be secret, so a complaint quotes none, and has no cause that might. */
final class RingText {
    private static final char BYTE_ORDER_MARK = '\ufeff';

    // No valid entry has any of these. Two slashes alone prove nothing, since Base64 has them too.
    private static final Pattern COMMENT = Pattern.compile("#|/\\*|^[;!]|^//.*\\h|[\\w=+/-]\\h++(//|;)");
    private static final Pattern QUOTE = Pattern.compile("[\"'`\\p{Pi}\\p{Pf}]");
    private static final Pattern NAME =
            Pattern.compile("^(\\w++\\h++)?[A-Za-z_$][\\w.$-]*+\\h*+(=\\h*+[^=:]|:\\h++\\d++:)");

    /** Random Base64 of 16 bytes matches this less than once in a billion. Hyphens are for a UUID. */
    private static final Pattern HEX = Pattern.compile("(0[xX])?[0-9a-fA-F-]++");

    /** A passphrase or a placeholder. Random Base64 of 16 bytes matches this less than once in 400,000. */
    private static final Pattern WORDS = Pattern.compile("(?:(?:[A-Z]?[a-z]*+|[A-Z]++)[0-9]*+(?:[-_]|$))++");

    private RingText() {}

    static List<RootKey> parse(String text) {
        List<String> entries = entries(text);
        List<RootKey> roots = new ArrayList<>();
        for (String entry : entries) {
            String place = place(roots.size());
            int colon = entry.indexOf(':');
            if (colon < 0 && entries.size() > 1) {
                throw new IllegalArgumentException("There is no id in " + place
                        + ": unless a secret is alone, write it as ID:BASE64, with no line break inside");
            }
            int id = colon < 0 ? KeyRing.FIRST_ID : id(strip(entry.substring(0, colon)), place);
            int earlier = KeyRing.indexOf(roots, id);
            if (earlier >= 0) {
                throw new IllegalArgumentException("The id in " + place + " repeats that of entry " + (earlier + 1));
            }
            String subject = "The secret in " + place;
            String base64 = strip(entry.substring(colon + 1));
            roots.add(RootKey.of(id, secret(base64, subject), subject));
            if (HEX.matcher(base64).matches()) {
                warn(subject + " looks like hex, but is read as Base64. It gives other keys than KeyRing.of does for"
                        + " those bytes, and is weak if it has fewer than 32 digits.");
            } else if (WORDS.matcher(base64).matches()) {
                warn(subject + " looks like words, which can be guessed from one tag.");
            }
        }
        return roots;
    }

    private static List<String> entries(String text) {
        List<String> entries = new ArrayList<>();
        for (StringTokenizer pieces = new StringTokenizer(text, ",\r\n"); pieces.hasMoreTokens(); ) {
            String entry = strip(pieces.nextToken());
            if (!entry.isEmpty()) {
                refuseFileSyntax(entry, place(entries.size()));
                entries.add(entry);
            }
            if (entries.size() > KeyRing.MAX_SECRETS) {
                throw new IllegalArgumentException("A key ring holds at most " + KeyRing.MAX_SECRETS
                        + " secrets, so entry " + entries.size() + " is one too many");
            }
        }
        if (entries.isEmpty()) {
            throw new IllegalArgumentException("The key ring's text is empty");
        }
        return entries;
    }

    private static String place(int index) {
        return "entry " + (index + 1) + " of the key ring";
    }

    /** Names what is left of a settings file's syntax, which would otherwise be reported as a bad id or secret. */
    private static void refuseFileSyntax(String entry, String place) {
        if (COMMENT.matcher(entry).find()) {
            throw new IllegalArgumentException("There is a comment in " + place + ": remove it");
        }
        if (NAME.matcher(entry).find()) {
            throw new IllegalArgumentException("There is a prefix such as NAME= in " + place + ": give only the value");
        }
        if (QUOTE.matcher(entry).find()) {
            throw new IllegalArgumentException("There are quotes in " + place + ": remove them");
        }
    }

    /** Not a refusal: rings in use have such secrets, and a random one can look like them. */
    private static void warn(String fault) {
        System.getLogger("dev.siphash")
                .log(System.Logger.Level.WARNING, fault + " Rotate to a secret from: openssl rand -base64 32");
    }

    private static int id(String digits, String place) {
        // The pattern keeps out the signs, and the digits of other scripts, that parseLong would take.
        if (!digits.matches("[0-9]{1,10}") || Long.parseLong(digits) > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "The id in " + place + " is not a number from 0 to " + Integer.MAX_VALUE);
        }
        return Integer.parseInt(digits);
    }

    @SuppressWarnings("UnusedException") // The decoder's message quotes a character.
    private static byte[] secret(String base64, String subject) {
        try {
            return Base64.getDecoder().decode(base64.replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException notBase64) {
            throw new IllegalArgumentException(
                    subject + " is not Base64: letters, digits, + and / or - and _, with = only as padding at the end");
        }
    }

    private static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        while (start < end && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isBlank(char c) {
        return Character.isSpaceChar(c) || c == '\t' || c == BYTE_ORDER_MARK;
    }
}
