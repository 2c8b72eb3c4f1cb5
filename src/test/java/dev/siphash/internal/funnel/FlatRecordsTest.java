package dev.siphash.internal.funnel;

import static dev.siphash.internal.funnel.FlatRecords.NOT_FLAT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.testing.Allocation;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FlatRecordsTest {
    private static final long K0 = 0x0706050403020100L;
    private static final long K1 = 0x0f0e0d0c0b0a0908L;

    private record Numbers(boolean z, byte b, short s, char c, int i, long j) {}

    private record Reals(float f, double d) {}

    private record Name(String text) {}

    private record Alias(String text) {}

    private record Pair(String first, String second) {}

    private record Account(String name, long id) {}

    private static long hash(Object record) {
        return FlatRecords.hash(K0, K1, record);
    }

    private static void assertWords(String hex, Object record) {
        byte[] type = Model.littleEndian(System.identityHashCode(record.getClass()), 4);
        byte[] message = Model.join(Keys.hex(hex), type, Keys.hex("ffffff"));
        long expected = Model.firstWord(Model.sipHash(Keys.counting(0, 16), 1, 3, 64, message)) & 0xffffffffL;
        assertEquals(expected, hash(record), hex);
    }

    @Test
    void aPrimitiveIsOneWord() {
        assertWords(
                "0100000000000000 feffffffffffffff fdffffffffffffff fcff000000000000 fbffffffffffffff 08070605040302f1",
                new Numbers(true, (byte) -2, (short) -3, '\ufffc', -5, 0xf102030405060708L));
        assertWords("00".repeat(48), new Numbers(false, (byte) 0, (short) 0, '\0', 0, 0));
    }

    @Test
    void realsAreComparedAsARecordComparesThem() {
        assertWords("000000000000f03f 0000000000000080", new Reals(1, -0.0));
        assertWords(
                "000000000000f87f 000000000000f87f",
                new Reals(Float.intBitsToFloat(0xffc00123), Double.longBitsToDouble(0xfff8000000000123L)));
    }

    @Test
    void aStringIsItsCharsInFoursAndThenItsEndAndLength() {
        assertWords("0000 0000 0000 0000", new Name(""));
        assertWords("6100 6100 0000 0100", new Name("a"));
        assertWords("6100 ffff 0000 0200", new Name("a\uffff"));
        assertWords("6100 00d8 6300 0300", new Name("a\ud800c"));
        assertWords("6100 6200 6300 ac20  6300 ac20 6500 0500  0700000000000000", new Account("abc\u20ace", 7));
        for (String letters : List.of("abcdefghijklmnopqrstuvwxyz\u00e0\u00e9\u00ff012", "\uffff\u0416a".repeat(11))) {
            for (int length = 3; length <= FlatRecords.MAX_CHARS; length++) {
                String text = letters.substring(0, length);
                String words = text.substring(0, length / 4 * 4) + text.substring(length - 3) + (char) length;
                assertWords(HexFormat.of().formatHex(Model.utf16(words)), new Name(text));
            }
        }
    }

    /** Zero chars, since padding is where an encoding would go wrong. */
    @Test
    void unequalRecordsHaveDifferentMessages() {
        Set<Long> hashes = new HashSet<>();
        for (int length = 0; length <= 9; length++) {
            for (int ones = 0; ones < 1 << length; ones++) {
                String bits = Integer.toBinaryString(ones | 1 << length).substring(1);
                String text = bits.replace('0', '\0');
                assertTrue(hashes.add(wideHash(new Name(text))) && hashes.add(wideHash(new Alias(text))), bits);
                for (int cut = 0; cut <= length; cut++) {
                    assertTrue(hashes.add(wideHash(new Pair(text.substring(0, cut), text.substring(cut)))), bits);
                }
            }
        }
    }

    /** Under two secrets, so that none collide by chance. */
    private static long wideHash(Object record) {
        return hash(record) << 32 | FlatRecords.hash(K1, K0, record);
    }

    @Test
    void otherRecordsAreLeftToTheFunnel() {
        record Empty() {}
        record Boxed(long id, Integer count) {}
        record Nested(Name name) {}
        record Loose(String text) {
            @Override
            public boolean equals(Object other) {
                return other instanceof Loose that && text.equalsIgnoreCase(that.text);
            }

            @Override
            public int hashCode() {
                return text.length();
            }
        }
        for (Object record : Arrays.asList(
                new Empty(),
                new Boxed(1, 2),
                new Nested(new Name("a")),
                new Loose("a"),
                new Pair("a", null),
                new Pair("a", "b".repeat(FlatRecords.MAX_CHARS + 1)))) {
            assertEquals(NOT_FLAT, hash(record), record::toString);
        }
    }

    @Test
    void anEqualsIsNotTrustedForBeingFinal() {
        record Sly(String text) {
            @Override
            public final boolean equals(Object other) {
                return other instanceof Sly that && text.equalsIgnoreCase(that.text);
            }

            @Override
            public final int hashCode() {
                return text.length();
            }
        }
        assertEquals(NOT_FLAT, hash(new Sly("a")));
    }

    @Test
    void nothingIsAllocated() {
        Object account = new Account("somebody", Long.MAX_VALUE);
        Object reals = new Reals(1.5f, 2.5);
        Allocation.assertNone(() -> {
            hash(account);
            hash(reals);
        });
    }
}
