package dev.siphash.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.nio.CharBuffer;
import java.util.List;

/** The text encoders against the JDK's. */
public final class TextFuzzer {
    private TextFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Script script = new Script(input);
        byte[] before = new byte[script.below(256)];
        String text = script.text();
        byte[] utf8 = Model.wtf8(text);
        byte[] utf16 = Model.utf16(text);
        CharSequence form = List.of(text, text, new StringBuilder(text), CharBuffer.wrap(text))
                .get(script.below(4));
        assertEquals(Model.paperHash(utf8), Keys.PAPER.hashUtf8(form));
        assertEquals(Model.paperHash(utf16), Keys.PAPER.hashUtf16(form));
        assertEquals(
                Model.paperHash(Model.join(before, utf8, utf16)),
                Keys.PAPER
                        .newHasher()
                        .update(before)
                        .updateUtf8(form)
                        .updateUtf16(form)
                        .hash());
    }
}
