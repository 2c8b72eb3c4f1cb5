package dev.siphash.fuzz;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.HalfSipHashKey;
import dev.siphash.testing.Keys;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** fromHex against a regular expression. */
public final class HexFuzzer {
    private static final String SPACE = "\\p{javaWhitespace}\\p{javaSpaceChar}";
    private static final Pattern GRAMMAR = Pattern.compile(
            "[\ufeff" + SPACE + "]*(?:0[xX])?(\\p{XDigit}{2}(?:(?: *|[:-])\\p{XDigit}{2}){7})[" + SPACE + "]*");
    private static final String ALPHABET = " :-x0X\n\r\t\ufeff\u00a0aFg9/@`G";

    private HexFuzzer() {}

    /** Edits a valid secret, since random text would never be one. */
    public static void fuzzerTestOneInput(byte[] input) {
        Script script = new Script(input);
        StringBuilder text = new StringBuilder(HexFormat.of().toHexDigits(script.number()));
        for (int edits = script.below(8); edits > 0; edits--) {
            int at = script.below(text.length() + 1);
            switch (script.below(6)) {
                case 0 -> text.delete(at, at + script.below(20));
                case 1 -> text.insert(at, (char) script.below(65_536));
                default -> text.insert(at, ALPHABET.charAt(script.below(ALPHABET.length())));
            }
        }
        Matcher valid = GRAMMAR.matcher(text);
        if (valid.matches()) {
            assertArrayEquals(
                    Keys.hex(valid.group(1).replaceAll("[:-]", "")),
                    HalfSipHashKey.fromHex(text).exportSecret());
        } else {
            assertThrows(IllegalArgumentException.class, () -> HalfSipHashKey.fromHex(text));
        }
    }
}
