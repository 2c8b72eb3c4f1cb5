package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.testing.Keys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeriveTest {
    private final byte[] material = Keys.counting(0, 16);

    /** The secrets are from {@code openssl kdf}. */
    @ParameterizedTest
    @CsvSource({
        "cookies, 4cb41db50610d9d8ef394e4f2a569931",
        "caf\u00e9 \ud83d\udcb0, dcc0df5dca3beb566934fca2abeb52e4",
        "'', 4e24185f0cf7d7413ccbe2ba72d38dfc"
    })
    void theKeyIsHkdfOfTheLabelInUtf8(String label, String secret) {
        SipHashKey key = SipHashKey.derive(material, label);
        assertArrayEquals(Keys.hex(secret), key.exportSecret());
        assertEquals("SipHash128-2-4", key.algorithm());
    }

    @Test
    void longerMaterialGivesTheThirdCaseOfRfc5869() {
        assertArrayEquals(
                Keys.hex("8da4e775a563c18f715f802a063c5a31"),
                SipHashKey.derive(Keys.hex("0b".repeat(22)), "").exportSecret());
    }

    @Test
    void shortMaterialIsRefused() {
        assertEquals(
                "The material must have at least 16 bytes, but has 15",
                assertThrows(IllegalArgumentException.class, () -> SipHashKey.derive(new byte[15], "cookies"))
                        .getMessage());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\ud83d", "a\udcb0", "\udcb0\ud83d"})
    void aLoneSurrogateIsRefusedRatherThanTakenForAQuestionMark(String label) {
        assertEquals(
                "The label has a lone surrogate, which UTF-8 cannot encode",
                assertThrows(IllegalArgumentException.class, () -> SipHashKey.derive(material, label))
                        .getMessage());
    }
}
