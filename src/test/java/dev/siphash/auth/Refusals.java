package dev.siphash.auth;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.auth.RefusedException.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.function.Executable;

final class Refusals {
    private Refusals() {}

    static Reason reasonOf(Executable attempt) {
        return assertThrows(RefusedException.class, attempt).reason();
    }

    static void assertRefused(Reason expected, Executable attempt) {
        assertEquals(expected, reasonOf(attempt));
    }

    /** Every other text that one changed, added or lost character makes, and every start and end of the text. */
    static List<String> editsOf(String text) {
        StringBuilder characters = new StringBuilder("\u00a0\u00c1\u0141\u200b\ufeff\uff21\ud800");
        for (char c = 0; c < 128; c++) {
            characters.append(c);
        }
        List<String> edits = new ArrayList<>(List.of(text + "==", text + "\r\n", text + text, '"' + text + '"'));
        for (int i = 0; i <= text.length(); i++) {
            String before = text.substring(0, i);
            String after = text.substring(Math.min(i + 1, text.length()));
            edits.addAll(List.of(before, after, before + after));
            for (char c : characters.toString().toCharArray()) {
                edits.add(before + c + after);
                edits.add(before + c + text.substring(i));
            }
        }
        edits.removeIf(text::equals);
        return edits;
    }

    /** Every other array that one flipped bit makes, every start and end of the array, and one a byte longer. */
    static List<byte[]> editsOf(byte[] bytes) {
        List<byte[]> edits = new ArrayList<>();
        edits.add(Arrays.copyOf(bytes, bytes.length + 1));
        for (int i = 0; i < bytes.length; i++) {
            edits.add(Arrays.copyOf(bytes, i));
            edits.add(Arrays.copyOfRange(bytes, i + 1, bytes.length));
            for (int bit = 0; bit < 8; bit++) {
                byte[] flipped = bytes.clone();
                flipped[i] ^= (byte) (1 << bit);
                edits.add(flipped);
            }
        }
        return edits;
    }
}
