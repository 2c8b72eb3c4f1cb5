package dev.siphash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SipHashKeyTest {
    @Test
    void givesThePapersExample() {
        assertEquals(0xa129ca6149be45e5L, Keys.PAPER.hash(Keys.counting(0, 15)));
        assertArrayEquals(Keys.hex("e545be4961ca29a1"), Keys.PAPER.tag(Keys.counting(0, 15)));
    }

    @Test
    void highBytesAreNotSignExtended() {
        assertEquals(0x499f6793f93332afL, Keys.PAPER.hash(Keys.hex("ff00")));
        assertEquals(0xce509a10c7e54549L, SipHashKey.of(Keys.counting(0xf0, 16)).hash(new byte[0]));
        for (int length = 1; length <= 24; length++) {
            for (int i = 0; i < length; i++) {
                byte[] message = new byte[length];
                message[i] = (byte) 0x80;
                assertEquals(Model.paperHash(message), Keys.PAPER.hash(message));
            }
        }
    }

    @Test
    void theLengthByteWraps() {
        assertEquals(0xa9c169fec74db21aL, Keys.PAPER.hash(Keys.counting(0, 255)));
        assertEquals(0x999d0526d2a7bfd7L, Keys.PAPER.hash(Keys.counting(0, 256)));
        assertEquals(0x8a817b8d55b29748L, Keys.PAPER.hash(Keys.counting(0, 257)));
        for (int length = 0; length < 800; length++) {
            byte[] message = Keys.counting(0, length);
            assertEquals(
                    Model.paperHash(message),
                    Keys.PAPER.newHasher().update(message).hash());
        }
    }

    @Test
    void everyCodePointIsEncodedAsTheJdkDoesOrAsWtf8() {
        assertEquals(0xe3dc7553f35c7474L, Keys.PAPER.hashUtf8("\ud83d\udcb0"));
        for (int c = 0; c <= Character.MAX_CODE_POINT; c += c < 0x11000 ? 1 : 61) {
            String text = Character.toString(c);
            assertEquals(Model.paperHash(Model.wtf8(text)), Keys.PAPER.hashUtf8(text));
        }
        assertEquals(Model.paperHash(Keys.hex("eda080")), Keys.PAPER.hashUtf8("\ud800"));
    }

    @Test
    void aWideCharIsNoticedAmongNulsAtEveryPosition() {
        for (int length = 1; length <= 40; length++) {
            for (int i = 0; i < length; i++) {
                for (char c : new char[] {0x7f, 0x80, 0xff, 0x100}) {
                    String text = "\0".repeat(i) + c + "\0".repeat(length - i - 1);
                    assertEquals(Model.paperHash(text.getBytes(UTF_8)), Keys.PAPER.hashUtf8(text));
                }
            }
        }
    }

    @Test
    void newKeysHaveTheirFamilysDefaultsAndFreshSecrets() {
        Map<String, Supplier<HashKey>> factories = Map.of(
                "SipHash-2-4", SipHashKey::random,
                "HalfSipHash-2-4", HalfSipHashKey::random,
                "SipTreeHash-2-4", SipTreeHashKey::random,
                "HighwayHash-64", HighwayHashKey::random);
        factories.forEach((algorithm, factory) -> {
            assertEquals(algorithm, factory.get().algorithm());
            assertFalse(
                    Arrays.equals(factory.get().exportSecret(), factory.get().exportSecret()));
        });
    }

    @Test
    void eachWitherKeepsTheOtherSetting() {
        assertEquals(
                "SipHash128-1-3", Keys.PAPER.withRounds(1, 3).withTagBits(128).algorithm());
        assertEquals(
                "SipHash-64-1",
                Keys.PAPER.withTagBits(128).withRounds(64, 1).withTagBits(64).algorithm());
        HalfSipHashKey half = HalfSipHashKey.random().withTagBits(64).withRounds(1, 64);
        assertEquals("HalfSipHash64-1-64", half.algorithm());
        assertEquals("HalfSipHash-1-64", half.withTagBits(32).algorithm());
    }

    @ParameterizedTest
    @CsvSource({"0,4", "2,0", "65,4", "2,65", "-1,-1"})
    void badRoundsAreRefused(int c, int d) {
        assertThrows(IllegalArgumentException.class, () -> Keys.PAPER.withRounds(c, d));
        assertThrows(
                IllegalArgumentException.class, () -> HalfSipHashKey.random().withRounds(c, d));
    }

    @ParameterizedTest
    @CsvSource({"1,4", "2,3", "4,8", "3,3"})
    void sipTreeHashHasOnlyTwoVariants(int c, int d) {
        assertThrows(
                IllegalArgumentException.class, () -> SipTreeHashKey.random().withRounds(c, d));
    }

    @ParameterizedTest
    @ValueSource(ints = {-64, 0, 8, 16, 65, 512})
    void badWidthsAreRefused(int bits) {
        var refusal = assertThrows(IllegalArgumentException.class, () -> Keys.PAPER.withTagBits(bits));
        assertEquals("The tag must have 64 or 128 bits, not " + bits, refusal.getMessage());
        assertThrows(
                IllegalArgumentException.class, () -> HalfSipHashKey.random().withTagBits(bits));
        assertThrows(
                IllegalArgumentException.class, () -> HighwayHashKey.random().withTagBits(bits));
    }
}
