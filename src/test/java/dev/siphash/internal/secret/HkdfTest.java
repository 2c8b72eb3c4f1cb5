package dev.siphash.internal.secret;

import static dev.siphash.testing.Keys.counting;
import static dev.siphash.testing.Keys.hex;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

/** The SHA-256 cases of RFC 5869, appendix A, with each output cut to its first block. */
class HkdfTest {
    private final byte[] material = hex("0b".repeat(22));

    @Test
    void basicCase() {
        byte[] key = Hkdf.extract(counting(0x00, 13), material);
        assertArrayEquals(hex("077709362c2e32df0ddc3f0dc47bba6390b6c73bb50f9c3122ec844ad7c2b3e5"), key);
        assertArrayEquals(
                hex("3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf"),
                Hkdf.expand(key, 32, counting(0xf0, 10)));
    }

    @Test
    void longInputsWithTheInfoInParts() {
        byte[] key = Hkdf.extract(counting(0x60, 80), counting(0x00, 80));
        assertArrayEquals(hex("06a6b88c5853361a06104c9ceb35b45cef760014904671014a193f40c15fc244"), key);
        assertArrayEquals(
                hex("b11e398dc80327a1c8e7f78c596a49344f012eda2d4efad8a050cc4c19afa97c"),
                Hkdf.expand(key, 32, counting(0xb0, 16), counting(0xc0, 64)));
    }

    @Test
    void noSaltAndNoInfo() {
        byte[] key = Hkdf.extract(new byte[0], material);
        assertArrayEquals(hex("19ef24a32c717b167f33a91d6f648bdf96596776afdb6377ac434c1c293ccb04"), key);
        assertArrayEquals(
                hex("8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d"), Hkdf.expand(key, 32));
    }

    @Test
    void aLongerOutputIsRefusedRatherThanPaddedWithZeros() {
        assertThrows(IllegalArgumentException.class, () -> Hkdf.expand(material, 33));
    }
}
