package dev.siphash.fuzz;

import java.util.Arrays;
import java.util.Base64;

/** Changes a header, a proof or a token, as text or beneath its Base64. */
final class Damage {
    private static final String CHARACTERS = "AQgw_-+/= \n";

    private Damage() {}

    /** Always differs from the text. */
    static String to(String text, Script script) {
        byte[] bytes = Base64.getUrlDecoder().decode(text);
        int at = script.below(text.length());
        char any = CHARACTERS.charAt(script.below(CHARACTERS.length()));
        String damaged = switch (script.below(7)) {
            case 0 -> text.substring(0, at);
            case 1 -> text + any;
            case 2 -> text.substring(0, text.length() - 1) + any;
            case 3 -> text.substring(0, at) + (char) script.below(65_536) + text.substring(at + 1);
            case 4 -> script.text();
            case 5 -> encode(Arrays.copyOf(bytes, script.below(bytes.length + 20)));
            default -> {
                bytes[at % bytes.length] ^= (byte) script.below(256);
                yield encode(bytes);
            }
        };
        return damaged.equals(text) ? text + "=" : damaged;
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
