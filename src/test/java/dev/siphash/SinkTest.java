package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import dev.siphash.testing.Parallel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Pins the framing. Users store tags that depend on it, so no expected value here may ever change. */
class SinkTest {
    private static final Funnel<String> TEXT = (text, sink) -> sink.putString(text);
    private static final Funnel<Consumer<Sink>> CALLS = Consumer::accept;

    private static void assertFraming(String hex, Consumer<Sink> calls) {
        assertEquals(Model.paperHash(Keys.hex(hex + "09")), Keys.PAPER.hash(calls, CALLS), hex);
    }

    @Test
    void primitivesAreAMarkerAndLittleEndianBytes() {
        assertFraming("", sink -> {});
        assertFraming("0101 0100", sink -> sink.putBoolean(true).putBoolean(false));
        assertFraming("02 feffffff 02 04030201", sink -> sink.putInt(-2).putInt(0x01020304));
        assertFraming("03 08070605040302f1", sink -> sink.putLong(0xf102030405060708L));
        assertFraming(
                "04 000000000000f03f 04 0000000000000080",
                sink -> sink.putDouble(1).putDouble(-0.0));
        assertFraming("04 000000000000f87f", sink -> sink.putDouble(Double.longBitsToDouble(0xfff8000000000123L)));
    }

    @Test
    void stringsAreWtf8AndEndInFf() {
        assertFraming("05ff 05 6869 ff", sink -> sink.putString("").putString("hi"));
        assertFraming("05 c3bf 00 f09f92b0 eda080 ff", sink -> sink.putString("\u00ff\0\ud83d\udcb0\ud800"));
    }

    @Test
    void shortStringsAndLongsMayLieAcrossTheEndOfTheBuffer() {
        for (int before = 230; before < 256; before++) {
            for (int length = 0; length <= 17; length++) {
                byte[] padding = new byte[before];
                String text = "abcdefghijklmnopq".substring(0, length);
                String start = "06 %02x000000".formatted(before) + "00".repeat(before);
                String letters = "6162636465666768696a6b6c6d6e6f7071".substring(0, 2 * length);
                assertFraming(
                        start + "05" + letters + "ff 03 08070605040302f1",
                        sink -> sink.putBytes(padding).putString(text).putLong(0xf102030405060708L));
            }
        }
    }

    @Test
    void bytesFollowTheirLengthInWhateverFormTheyCome() {
        ByteBuffer buffer = ByteBuffer.wrap(Keys.hex("00aabb00"), 1, 2);
        assertFraming("06 02000000 aabb", sink -> sink.putBytes(Keys.hex("aabb")));
        assertFraming("06 02000000 aabb", sink -> sink.putBytes(buffer.array(), 1, 2));
        assertFraming("06 02000000 aabb", sink -> sink.putBytes(buffer));
        assertEquals(1, buffer.position());
    }

    @Test
    void nestedValuesAreBracketed() {
        assertFraming("00 07 0561ff 09", sink -> sink.put(null, TEXT).put("a", TEXT));
        assertFraming("08 09", sink -> sink.putAll(List.of(), TEXT));
        assertFraming("08 07 0561ff 09 00 09", sink -> sink.putAll(Arrays.asList("a", null), TEXT));
    }

    @Test
    void unorderedValuesAreSortedByTheirUnsignedBytes() {
        Funnel<Integer> number = (value, sink) -> sink.putInt(value);
        assertFraming("0a 09", sink -> sink.putUnordered(List.of(), TEXT));
        assertFraming(
                "0a 00 07056162ff09 070561ff09 070561ff09 0705ff09 09",
                sink -> sink.putUnordered(Arrays.asList("a", "", null, "ab", "a"), TEXT));
        assertFraming(
                "0101 0a 07020001000009 07020100000009 07028000000009 09 0100",
                sink -> sink.putBoolean(true)
                        .putUnordered(List.of(128, 1, 256), number)
                        .putBoolean(false));
    }

    @Test
    void unorderedValuesNestAndMayBeLong() {
        Funnel<List<String>> group = (texts, sink) -> sink.putBoolean(true).putUnordered(texts, TEXT);
        String a = "07 05" + "61".repeat(9000) + "ff 09";
        assertFraming(
                "0a 07 0101 0a" + a + "070563ff09 09 09 07 0101 0a 070562ff09 09 09 09",
                sink -> sink.putUnordered(List.of(List.of("b"), List.of("c", "a".repeat(9000))), group));
    }

    @Test
    void unorderedValuesMayFollowAMessageOfAnyLength() {
        for (int before : new int[] {249, 250, 251, 600}) {
            String start = "06" + HexFormat.of().formatHex(Model.littleEndian(before, 4)) + "00".repeat(before);
            assertFraming(
                    start + "0a 070561ff09 070562ff09 09 0a 070563ff09 09",
                    sink -> sink.putBytes(new byte[before])
                            .putUnordered(List.of("b", "a"), TEXT)
                            .putUnordered(List.of("c"), TEXT));
        }
    }

    @Test
    void aTopLevelNullGoesToTheFunnel() {
        assertEquals(
                Model.paperHash(Keys.hex("0101 09")), Keys.PAPER.hash(null, (v, sink) -> sink.putBoolean(v == null)));
    }

    @Test
    void differentCallsNeverCollide() {
        List<Consumer<Sink>> calls = List.of(
                sink -> sink.putBoolean(false),
                sink -> sink.putInt(0),
                sink -> sink.putLong(0),
                sink -> sink.putDouble(0),
                sink -> sink.putString(""),
                sink -> sink.putString("\t"),
                sink -> sink.putBytes(new byte[0]),
                sink -> sink.putBytes(new byte[] {9}),
                sink -> sink.put(null, TEXT),
                sink -> sink.put("", TEXT),
                sink -> sink.put("", (value, inner) -> {}),
                sink -> sink.putAll(List.of(), TEXT),
                sink -> sink.putAll(List.of(""), TEXT),
                sink -> sink.putUnordered(List.of(), TEXT),
                sink -> sink.putUnordered(List.of(""), TEXT),
                sink -> sink.putUnordered(List.of("", ""), TEXT));
        Set<Long> hashes = new HashSet<>();
        for (Consumer<Sink> a : calls) {
            for (Consumer<Sink> b : calls) {
                assertTrue(hashes.add(Keys.PAPER.hash(a.andThen(b), CALLS)));
                for (Consumer<Sink> c : calls) {
                    assertTrue(hashes.add(Keys.PAPER
                            .newHasher()
                            .update(a.andThen(b), CALLS)
                            .update(c, CALLS)
                            .hash()));
                    assertTrue(hashes.add(Keys.PAPER
                            .newHasher()
                            .update(a, CALLS)
                            .update(b.andThen(c), CALLS)
                            .hash()));
                }
            }
        }
    }

    @Test
    void aBadArgumentPutsNothing() {
        assertFraming("", sink -> {
            assertThrows(NullPointerException.class, () -> sink.putString(null));
            assertThrows(NullPointerException.class, () -> sink.put(null, null));
            assertThrows(NullPointerException.class, () -> sink.putAll(null, TEXT));
            assertThrows(NullPointerException.class, () -> sink.putAll(List.of(), null));
            assertThrows(NullPointerException.class, () -> sink.putUnordered(null, TEXT));
            assertThrows(NullPointerException.class, () -> sink.putUnordered(List.of(), null));
            assertThrows(IndexOutOfBoundsException.class, () -> sink.putBytes(new byte[2], 1, 2));
        });
    }

    @Test
    void aHalfPutValueCannotBeHushedUp() {
        Iterable<String> failing =
                () -> Stream.of("a").peek(text -> text.charAt(1)).iterator();
        for (Consumer<Sink> call : List.<Consumer<Sink>>of(
                sink -> sink.put(new Object(), Funnel.standard()),
                sink -> sink.putAll(failing, TEXT),
                sink -> sink.putUnordered(failing, TEXT))) {
            Consumer<Sink> hushing = sink -> assertThrows(RuntimeException.class, () -> call.accept(sink));
            assertThrows(IllegalStateException.class, () -> Keys.PAPER.hash(hushing, CALLS));
            assertFraming("", sink -> {});
        }
    }

    @Test
    void aFunnelMayItselfHash() throws Exception {
        String inner = HexFormat.of().formatHex(Model.littleEndian(Model.paperHash(Keys.hex("0562ff09")), 8));
        Consumer<Sink> calls =
                sink -> sink.putString("a").putLong(Keys.PAPER.hash("b", TEXT)).putString("c");
        // On a new thread, which has no sink yet for either level.
        Parallel.runAll(List.of(() -> {
            assertFraming("0561ff 03" + inner + "0563ff", calls);
            return null;
        }));
    }

    @Test
    void aSinkIsReusedAndRefusesCallsInBetween() {
        List<Sink> kept = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            Keys.PAPER.hash(kept, List::add);
        }
        assertTrue(new HashSet<>(kept).size() < 20);
        for (Sink sink : kept) {
            assertThrows(IllegalStateException.class, () -> sink.putInt(1));
            assertThrows(IllegalStateException.class, () -> Funnel.standard().funnel(1, sink));
        }
    }

    /** This is also what a thread meets if it kept a sink that another has since borrowed. */
    @Test
    void aSinkInUseRefusesEveryOtherThread() {
        assertFraming("0101", sink -> {
            Callable<Void> intruder = () -> {
                assertThrows(IllegalStateException.class, () -> sink.putInt(1));
                return null;
            };
            assertDoesNotThrow(() -> Parallel.runAll(List.of(intruder)));
            sink.putBoolean(true);
        });
    }

    @Test
    void depthIsLimitedButWidthIsNot() {
        Funnel<Integer> nest = new Funnel<>() {
            @Override
            public void funnel(Integer depth, Sink sink) {
                sink.put(depth == 0 ? null : depth - 1, this);
            }
        };
        assertThrows(IllegalArgumentException.class, () -> Keys.PAPER.hash(257, nest));
        assertFraming("07".repeat(256) + "00" + "09".repeat(256), sink -> nest.funnel(256, sink));
        assertFraming("08" + "0705ff09".repeat(900) + "09", sink -> sink.putAll(Collections.nCopies(900, ""), TEXT));
    }
}
