package dev.siphash.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.Sink;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

/** Sink against the framing as docs/keys.md specifies it. */
public final class FramingFuzzer {
    private final Script script;
    private ByteArrayOutputStream expected = new ByteArrayOutputStream();

    private FramingFuzzer(byte[] input) {
        script = new Script(input);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        FramingFuzzer fuzzer = new FramingFuzzer(input);
        long actual = Keys.PAPER.hash(0, fuzzer::putValue);
        assertEquals(Model.paperHash(fuzzer.expected.toByteArray()), actual);
    }

    private void putValue(int depth, Sink sink) {
        for (int calls = depth < 20 ? script.below(6) : 0; calls > 0; calls--) {
            putOne(depth, sink);
        }
        expect(0x09);
    }

    private void putNested(int depth, Sink sink) {
        expect(0x07);
        putValue(depth, sink);
    }

    private void putOne(int depth, Sink sink) {
        int kind = script.below(10);
        long n = kind < 5 ? script.number() : 0;
        switch (kind) {
            case 0 -> {
                expect(0x00);
                sink.put(null, this::putNested);
            }
            case 1 -> {
                expect(0x01, Model.littleEndian(n & 1, 1));
                sink.putBoolean((n & 1) == 1);
            }
            case 2 -> {
                expect(0x02, Model.littleEndian(n, 4));
                sink.putInt((int) n);
            }
            case 3 -> {
                expect(0x03, Model.littleEndian(n, 8));
                sink.putLong(n);
            }
            case 4 -> {
                double value = Double.longBitsToDouble(n);
                expect(0x04, Model.littleEndian(Double.isNaN(value) ? 0x7ff8L << 48 : n, 8));
                sink.putDouble(value);
            }
            case 5 -> {
                String text = script.text();
                expect(0x05, Model.wtf8(text), Keys.hex("ff"));
                sink.putString(text);
            }
            case 6 -> {
                byte[] data = script.data();
                expect(0x06, Model.littleEndian(data.length, 4), data);
                sink.putBytes(data);
            }
            case 7 -> sink.put(depth + 1, this::putNested);
            case 8 -> putUnordered(depth + 1, sink);
            default -> {
                expect(0x08);
                sink.putAll(Collections.nCopies(script.below(4), depth + 1), this::putNested);
                expect(0x09);
            }
        }
    }

    /** Sorts hex, whose order as text is that of unsigned bytes. */
    private void putUnordered(int depth, Sink sink) {
        ByteArrayOutputStream outer = expected;
        List<String> elements = new ArrayList<>();
        sink.putUnordered(Collections.nCopies(script.below(4), depth), (level, inner) -> {
            expected = new ByteArrayOutputStream();
            putNested(level, inner);
            elements.add(HexFormat.of().formatHex(expected.toByteArray()));
        });
        expected = outer;
        Collections.sort(elements);
        expect(0x0a, Keys.hex(String.join("", elements) + "09"));
    }

    private void expect(int marker, byte[]... parts) {
        expected.write(marker);
        expected.writeBytes(Model.join(parts));
    }
}
