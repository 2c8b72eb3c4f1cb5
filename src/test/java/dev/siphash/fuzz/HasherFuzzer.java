package dev.siphash.fuzz;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.Funnel;
import dev.siphash.HashKey;
import dev.siphash.Hasher;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/** Sequences of Hasher calls against one call on the joined bytes. */
public final class HasherFuzzer {
    private static final List<HashKey> KEYS = Stream.of(
                    "SipHash-1-3",
                    "SipHash128-2-4",
                    "SipHash-3-5",
                    "HalfSipHash-2-4",
                    "SipTreeHash-2-4",
                    "HighwayHash-256")
            .map(Keys::of)
            .toList();

    private final Script script;
    private final HashKey key;
    private final ByteArrayOutputStream message = new ByteArrayOutputStream();
    private Hasher hasher;

    private HasherFuzzer(byte[] input) {
        script = new Script(input);
        key = KEYS.get(script.below(KEYS.size()));
        hasher = key.newHasher();
    }

    public static void fuzzerTestOneInput(byte[] input) {
        HasherFuzzer fuzzer = new HasherFuzzer(input);
        for (int steps = 0; steps < 50 && fuzzer.script.hasMore(); steps++) {
            fuzzer.step();
            assertArrayEquals(fuzzer.key.tag(fuzzer.message.toByteArray()), fuzzer.hasher.tag());
        }
    }

    private void step() {
        byte[] data = script.data();
        long n = data.length * 0x9e3779b97f4a7c15L;
        String text = script.below(3) == 0 ? script.text() : "";
        switch (script.below(11)) {
            case 0 -> added(hasher.update(data), data);
            case 1 -> added(hasher.update(ByteBuffer.wrap(data).asReadOnlyBuffer()), data);
            case 2 -> added(hasher.updateByte((byte) n), Model.littleEndian(n, 1));
            case 3 -> added(hasher.updateInt((int) n), Model.littleEndian(n, 4));
            case 4 -> added(hasher.updateLong(n), Model.littleEndian(n, 8));
            case 5 -> added(hasher.updateUtf8(text), Model.wtf8(text));
            case 6 -> added(hasher.updateUtf16(text), Model.utf16(text));
            case 7 ->
                added(
                        hasher.update(text, (value, sink) -> sink.putString(value)),
                        Model.join(Keys.hex("05"), Model.wtf8(text), Keys.hex("ff09")));
            case 8 ->
                assertThrows(
                        IllegalArgumentException.class, () -> hasher.update(List.of(text, data), Funnel.standard()));
            case 9 -> {
                Hasher original = hasher;
                hasher = original.copy();
                original.update(data);
            }
            default -> {
                hasher.reset();
                message.reset();
            }
        }
    }

    private void added(Hasher returned, byte[] bytes) {
        assertSame(hasher, returned);
        message.writeBytes(bytes);
    }
}
