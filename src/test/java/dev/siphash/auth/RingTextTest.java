package dev.siphash.auth;

import static dev.siphash.auth.Ends.NEW;
import static dev.siphash.auth.Ends.OLD;
import static dev.siphash.auth.Ends.PAYLOAD;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.siphash.testing.Keys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RingTextTest {
    static String entries(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> id + ":" + base64(OLD))
                .collect(Collectors.joining(","));
    }

    private static String base64(byte[] secret) {
        return Base64.getEncoder().encodeToString(secret);
    }

    private static KeyRing parse(String template) {
        return KeyRing.parse(template.replace("<new>", base64(NEW))
                .replace("<old>", base64(OLD))
                .replace("<unpadded>", base64(OLD).replace("=", "")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2:<new>,1:<old>",
                "2:<new>\n1:<old>\n",
                "2:<new>\r\n1:<old>\r\n",
                "2:<new>\r1:<old>",
                "\ufeff2:<new>\n\ufeff1:<old>",
                "\n\n2:<new>\n \t\n\n1:<old>\n\n",
                " 2 : <new> ,\t1:\u00a0<old> ",
                "2:<new>,\n1:<old>,\n",
                "02:<new>,1:<unpadded>"
            })
    void textAsPeopleKeepItGivesTheSameRing(String template) {
        KeyRing ring = parse(template);
        assertEquals("key ring [2, 1]", ring.toString());
        assertArrayEquals(KeyRing.of(2, NEW).tag(PAYLOAD), ring.tag(PAYLOAD));
        assertTrue(ring.verify(PAYLOAD, Ends.RING.tag(PAYLOAD)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"<old>", "\ufeff <unpadded>\r\n\r\n"})
    void aLoneSecretHasTheId1(String template) {
        assertArrayEquals(Ends.RING.tag(PAYLOAD), parse(template).tag(PAYLOAD));
    }

    @Test
    void everySecretIsTakenInBothAlphabetsWithNoWarning() {
        for (int seed = 0; seed < 300; seed++) {
            byte[] secret = Keys.random(16 + seed % 20, seed);
            if (seed % 10 == 0) {
                secret[0] = secret[1] = -1; // Starts with two slashes, as a comment does.
            }
            String urlSafe = Base64.getUrlEncoder().encodeToString(secret);
            for (String text : List.of(base64(secret), "1: " + base64(secret), urlSafe, urlSafe.replace("=", ""))) {
                assertEquals(List.of(), warningsOf(text));
                assertArrayEquals(
                        KeyRing.of(1, secret).tag(PAYLOAD), parse(text).tag(PAYLOAD));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0123456789abcdef012345",
                "000102030405060708090A0B0C0D0E0F",
                "0x000102030405060708090a0b0c0d0e0f",
                "123e4567-e89b-42d3-a456-426614174000"
            })
    void hexIsStillReadAsBase64ButWithAWarning(String hex) {
        assertEquals(
                List.of("WARNING The secret in entry 2 of the key ring looks like hex, but is read as Base64. It gives"
                        + " other keys than KeyRing.of does for those bytes, and is weak if it has fewer than 32"
                        + " digits. Rotate to a secret from: openssl rand -base64 32"),
                warningsOf("2:<new>,1:" + hex));
        byte[] tag = KeyRing.of(1, Base64.getUrlDecoder().decode(hex)).tag(PAYLOAD);
        assertArrayEquals(tag, parse(hex).tag(PAYLOAD));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "correct-horse-battery-staple",
                "Correct-Horse7-Battery-Staples",
                "CHANGE_ME_BEFORE_PRODUCTION",
                "my-super-secret-key-2026",
                "correcthorsebatterystapler"
            })
    void wordsAreReadAsBase64WithAWarning(String words) {
        assertEquals(
                List.of("WARNING The secret in entry 2 of the key ring looks like words, which can be guessed from one"
                        + " tag. Rotate to a secret from: openssl rand -base64 32"),
                warningsOf("2:<new>,1:" + words));
        byte[] tag = KeyRing.of(1, Base64.getUrlDecoder().decode(words)).tag(PAYLOAD);
        assertArrayEquals(tag, parse(words).tag(PAYLOAD));
    }

    @Test
    void theLongestSecretMayHaveAnyNumberOfWords() {
        assertEquals(1, warningsOf("z-".repeat(682)).size());
    }

    @Test
    void hugeTextIsRefusedInLinearTime() {
        for (String unit : List.of("A", "A ", "/", " ", "=", "a.", "1:")) {
            String text = "A" + unit.repeat(1_000_000) + "?";
            assertTimeoutPreemptively(
                    Duration.ofSeconds(30), () -> assertThrows(IllegalArgumentException.class, () -> parse(text)));
        }
    }

    private static List<String> warningsOf(String template) {
        List<String> warnings = new ArrayList<>();
        Logger logger = Logger.getLogger("dev.siphash");
        logger.setFilter(record -> !warnings.add(record.getLevel() + " " + record.getMessage()));
        try {
            parse(template);
        } finally {
            logger.setFilter(null);
        }
        return warnings;
    }

    @Test
    void theLimitsThemselvesAreAllowed() {
        assertEquals(
                "key ring [2147483647, 0]", parse("2147483647:<new>,0:<old>").toString());
        assertTrue(parse(entries(64)).verify(PAYLOAD, KeyRing.of(64, OLD).tag(PAYLOAD)));
    }

    static Stream<Arguments> refusals() {
        String noId = " of the key ring: unless a secret is alone, write it as ID:BASE64, with no line break inside";
        String badId = "The id in entry 2 of the key ring is not a number from 0 to 2147483647";
        String secret = "The secret in entry 2 of the key ring ";
        String notBase64 =
                secret + "is not Base64: letters, digits, + and / or - and _, with = only as padding at the end";
        String quotes = "There are quotes in entry %d of the key ring: remove them";
        String comment = "There is a comment in entry %d of the key ring: remove it";
        String name = "There is a prefix such as NAME= in entry 1 of the key ring: give only the value";
        String length = secret + "must have 16 to 1024 bytes, but has ";
        return Stream.of(
                arguments("", "The key ring's text is empty"),
                arguments("\ufeff ,\r\n", "The key ring's text is empty"),
                arguments("<new>,<old>", "There is no id in entry 1" + noId),
                arguments("2:<unpadded>\n<old>", "There is no id in entry 2" + noId),
                arguments("2:<new>,:<old>", badId),
                arguments("2:<new>,-1:<old>", badId),
                arguments("2:<new>,+1:<old>", badId),
                arguments("2:<new>,\u0661:<old>", badId),
                arguments("2:<new>,2147483648:<old>", badId),
                arguments("2:<new>,99999999999999999999:<old>", badId),
                arguments("2:<new>,<old>:1", badId),
                arguments("2:<new>\n\n1:<old>,02:<old>", "The id in entry 3 of the key ring repeats that of entry 1"),
                arguments("2:<new>,1:\"<old>\"", quotes.formatted(2)),
                arguments("'2:<new>,1:<old>'", quotes.formatted(1)),
                arguments("\u201c<old>\u201d", quotes.formatted(1)),
                arguments("2:<new>,1:<old> # retired", comment.formatted(2)),
                arguments("2:<new>,1:<old> // retired", comment.formatted(2)),
                arguments("2:<new> ; today's", comment.formatted(1)),
                arguments("# keys: new, old\n2:<new>", comment.formatted(1)),
                arguments("// keys\n2:<new>", comment.formatted(1)),
                arguments("<old>\n#2:<new>", comment.formatted(2)),
                arguments("RPC_KEYS=2:<new>,1:<old>", name),
                arguments("RPC_KEYS=<old>", name),
                arguments("export RPC_KEYS=\"2:<new>\"", name),
                arguments("rpc.keys = 2:<new>", name),
                arguments("rpc-keys: 2:<new>", name),
                arguments("2:<new>,1:<old> 0:<old>", notBase64),
                arguments("2:<new>,1:\u0141AAA<old>", notBase64),
                arguments("2:<new>,1:", length + 0),
                arguments("2:<new>,1:" + base64(Keys.random(15, 1)), length + 15),
                arguments("2:<new>,1:" + base64(Keys.random(1025, 1)), length + 1025),
                arguments(entries(65), "A key ring holds at most 64 secrets, so entry 65 is one too many"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("refusals")
    void otherTextIsRefusedWithItsPositionAndNeverItsContent(String template, String message) {
        Exception refusal = assertThrows(IllegalArgumentException.class, () -> parse(template));
        assertEquals(message, refusal.getMessage());
        assertNull(refusal.getCause());
    }

    @Test
    void anUnsetVariableIsNamedAsTheLikelyCause() {
        assertEquals(
                "The key ring's text is null: is its variable or property set?",
                assertThrows(NullPointerException.class, () -> KeyRing.parse(null))
                        .getMessage());
    }
}
