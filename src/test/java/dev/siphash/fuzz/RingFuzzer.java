package dev.siphash.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.io.BaseEncoding;
import dev.siphash.auth.KeyRing;
import dev.siphash.testing.Keys;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** KeyRing.parse against regular expressions and Guava's Base64. */
public final class RingFuzzer {
    private static final String BLANKS = "[\\p{Z}\t\ufeff]*+";
    private static final String BASE64 = "(?:C{4})*(?:C{2}(?:==)?|C{3}=?)?".replace("C", "[A-Za-z0-9+/_-]");
    private static final String COLON = BLANKS + ":" + BLANKS;
    private static final String SECRET =
            "(?:(?i:hex)" + COLON + "((?:\\p{XDigit}{2})*)|((?i:base64)" + COLON + ")?(" + BASE64 + "))";
    private static final Pattern ENTRY = Pattern.compile(BLANKS + "(?:([0-9]{1,10})" + COLON + ")?" + SECRET + BLANKS);
    private static final String ALPHABET = ",,\n\r \t\ufeff\u00a0\u2028::==0129Aa+//-_#;\"\0";
    private static final byte[] MESSAGE = {1, 2, 3};

    private RingFuzzer() {}

    /** Edits a valid text, since a random one would never be a ring. */
    public static void fuzzerTestOneInput(byte[] input) {
        Script script = new Script(input);
        StringBuilder text = new StringBuilder();
        for (int entries = 1 + script.below(3); entries > 0; entries--) {
            byte[] secret = Keys.random(15 + script.below(20), script.below(256));
            text.append(script.below(8) == 7 ? "" : script.below(12) + ":");
            Base64.Encoder encoder = script.below(2) == 0 ? Base64.getEncoder() : Base64.getUrlEncoder();
            String base64 = encoder.encodeToString(secret);
            List<String> forms = List.of(
                    base64, "base64:" + base64, "hex:" + BaseEncoding.base16().encode(secret));
            text.append(forms.get(script.below(3))).append(',');
        }
        for (int edits = script.below(4); edits > 0; edits--) {
            int at = script.below(text.length() + 1);
            switch (script.below(6)) {
                case 0 -> text.delete(at, at + script.below(9));
                case 1 -> text.insert(at, (char) script.below(65_536));
                default -> text.insert(at, ALPHABET.charAt(script.below(ALPHABET.length())));
            }
        }
        Map<Integer, byte[]> secrets = model(text.toString());
        if (secrets.isEmpty()) {
            String message = assertThrows(IllegalArgumentException.class, () -> KeyRing.parse(text))
                    .getMessage();
            assertTrue(message.matches(".*(entry \\d|empty).*"), message);
            for (int i = 0; i + 12 <= text.length(); i++) {
                String part = text.substring(i, i + 12);
                assertFalse(!part.contains(" ") && message.contains(part), message);
            }
        } else {
            KeyRing ring = KeyRing.parse(text);
            assertEquals("key ring " + secrets.keySet(), ring.toString());
            secrets.forEach((id, secret) ->
                    assertTrue(ring.verify(MESSAGE, KeyRing.of(id, secret).tag(MESSAGE))));
        }
    }

    /** Empty if the text is no ring. */
    private static Map<Integer, byte[]> model(String text) {
        List<String> entries = Stream.of(text.split("[,\r\n]"))
                .filter(piece -> !piece.matches(BLANKS))
                .toList();
        Map<Integer, byte[]> secrets = new LinkedHashMap<>();
        for (String entry : entries) {
            Matcher parts = ENTRY.matcher(entry);
            if (!parts.matches() || (parts.group(1) == null && entries.size() > 1)) {
                return Map.of();
            }
            long id = parts.group(1) == null ? 1 : Long.parseLong(parts.group(1));
            byte[] secret = secret(parts.group(2), parts.group(3) != null, parts.group(4));
            if (id > Integer.MAX_VALUE || secret.length < 16 || secrets.put((int) id, secret) != null) {
                return Map.of();
            }
        }
        return secrets;
    }

    /** Empty if it is refused. A few edits never turn a random secret into text or words. */
    private static byte[] secret(String hex, boolean hasPrefix, String base64) {
        if (hex != null) {
            return BaseEncoding.base16().ignoreCase().decode(hex);
        }
        boolean hasOneAlphabet = base64.matches("[^+/]*|[^_-]*");
        boolean hasOneCase = base64.matches("[^a-z]*|[^A-Z]*");
        if (!hasPrefix && !base64.endsWith("=") && (base64.length() < 43 || !hasOneAlphabet || hasOneCase)) {
            return new byte[0];
        }
        String padded = base64 + "=".repeat(-base64.length() & 3);
        return BaseEncoding.base64Url().decode(padded.replace('+', '-').replace('/', '_'));
    }
}
