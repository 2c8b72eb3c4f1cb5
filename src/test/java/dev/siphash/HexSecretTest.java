package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.testing.Keys;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HexSecretTest {
    private static final String HEX = "0a1b2c3d4e5f60718293a4b5c6d7e8f9";

    static Stream<String> accepted() {
        byte[] secret = Keys.hex(HEX);
        return Stream.of(
                HEX,
                HEX.toUpperCase(Locale.ROOT),
                " \t" + HEX + "\r\n",
                "\u00a0" + HEX + "\u00a0",
                "\ufeff" + HEX + "\n",
                "\ufeff 0x" + HEX,
                "0X" + HEX,
                HexFormat.ofDelimiter(" ").formatHex(secret),
                HexFormat.ofDelimiter("  ").formatHex(secret),
                HexFormat.ofDelimiter(":").formatHex(secret),
                "0a1b2c3d-4e5f-6071-8293-a4b5c6d7e8f9");
    }

    @ParameterizedTest
    @MethodSource("accepted")
    void readsSecretsAsPeopleKeepThem(String text) {
        assertArrayEquals(Keys.hex(HEX), SipHashKey.fromHex(text).exportSecret());
    }

    static Stream<String[]> refused() {
        String rest = HEX.substring(2);
        String misplaced = " is not between two whole bytes";
        return Stream.of(
                new String[] {"", "it has 0 digits"},
                new String[] {" \n", "it has 0 digits"},
                new String[] {"0x", "it has 0 digits"},
                new String[] {"0", "it has 1 digits"},
                new String[] {HEX.substring(1), "it has 31 digits"},
                new String[] {HEX + "0", "it has 33 digits"},
                new String[] {HEX + HEX, "it has 64 digits"},
                new String[] {"0g" + rest, "character 2 is not a hex digit"},
                new String[] {"1x" + HEX, "character 2 is not a hex digit"},
                new String[] {"0x0x" + HEX, "character 4 is not a hex digit"},
                new String[] {"\uff10a" + rest, "character 1 is not a hex digit"},
                new String[] {"\"" + HEX + "\"", "character 1 is not a hex digit"},
                new String[] {"0a\n" + rest, "character 3 is a line break"},
                new String[] {"0a\r\n" + rest, "character 3 is a line break"},
                new String[] {"0 a" + rest, "the separator at character 2" + misplaced},
                new String[] {"-" + HEX, "the separator at character 1" + misplaced},
                new String[] {"0a::" + rest, "the separator at character 4" + misplaced},
                new String[] {"0a: " + rest, "the separator at character 4" + misplaced},
                new String[] {"0a :" + rest, "the separator at character 4" + misplaced},
                new String[] {HEX + ":", "the separator at character 33" + misplaced});
    }

    @ParameterizedTest
    @MethodSource("refused")
    void namesTheCauseAndTheSizeButNoneOfTheText(String text, String cause) {
        var refusal = assertThrows(IllegalArgumentException.class, () -> SipHashKey.fromHex(text));
        assertEquals("The secret must be 16 bytes, as 32 hex digits, but " + cause, refusal.getMessage());
    }

    @Test
    void onlyAsciiHexDigitsAreDigits() {
        for (char c = 0; c < 0x300; c++) {
            String text = "1" + c + HEX.substring(2);
            if (HexFormat.isHexDigit(c)) {
                assertArrayEquals(Keys.hex(text), SipHashKey.fromHex(text).exportSecret());
            } else {
                assertThrows(IllegalArgumentException.class, () -> SipHashKey.fromHex(text));
            }
        }
    }

    @Test
    void eachFamilyReadsItsOwnLength() {
        String half = HEX.substring(16);
        assertArrayEquals(Keys.hex(half), HalfSipHashKey.fromHex(half).exportSecret());
        assertArrayEquals(Keys.hex(HEX + HEX), SipTreeHashKey.fromHex(HEX + HEX).exportSecret());
        assertArrayEquals(Keys.hex(HEX + HEX), HighwayHashKey.fromHex(HEX + HEX).exportSecret());
    }
}
