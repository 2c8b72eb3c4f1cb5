package dev.siphash.auth;

import static dev.siphash.auth.Ends.NEW;
import static dev.siphash.auth.Ends.OLD;
import static dev.siphash.auth.Ends.PAYLOAD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.siphash.testing.Keys;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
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
    void randomSecretsAreTakenInBothAlphabetsIfPaddedOrLongAndAlwaysAfterAPrefix() {
        for (int seed = 0; seed < 300; seed++) {
            byte[] secret = Keys.random(16 + seed % 21, seed);
            if (seed % 10 == 0) {
                secret[0] = secret[1] = -1; // Starts with two slashes, as a comment does.
            }
            byte[] tag = KeyRing.of(1, secret).tag(PAYLOAD);
            String urlSafe = Base64.getUrlEncoder().encodeToString(secret);
            for (String text : List.of(base64(secret), urlSafe, urlSafe.replace("=", ""))) {
                assertArrayEquals(tag, KeyRing.parse("base64:" + text).tag(PAYLOAD));
                if (text.endsWith("=") || secret.length >= 32) {
                    assertArrayEquals(tag, KeyRing.parse(text).tag(PAYLOAD));
                    assertArrayEquals(tag, KeyRing.parse("1: " + text).tag(PAYLOAD));
                } else {
                    assertThrows(IllegalArgumentException.class, () -> KeyRing.parse(text));
                }
            }
            String hex = HexFormat.of().formatHex(secret);
            assertArrayEquals(tag, KeyRing.parse("hex:" + hex).tag(PAYLOAD));
            assertArrayEquals(
                    tag,
                    KeyRing.parse("1 : HEX : " + hex.toUpperCase(Locale.ROOT)).tag(PAYLOAD));
        }
    }

    /** Release 1.2 took each of these, as Base64. The tags of an empty message are from its jar. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /run/secrets/orders_key                          | a path     | ce653fcef15c63e2923e70b0f74dbad1
            secrets/orders/rpc_keys                          | a path     | d1c20cdf4e32603b5c377b6b40a26205
            /var/run/secrets/MyCompany/OrdersServiceKeys     | a path     | cb608d8e60f171844771c0d3271eae0c
            /opt/k8s/EUWest1/x509Certs/RPC_v2a/orders_key1   | a path     | 670312dbd4c9acb24f68f4f9228d3bf4
            MySuperSecretPassword123                         | a password | 26fff790286971725eca10684453a5a1
            replaceThisBeforeDeploying                       | a password | 9385e856e6381b0eaac487297cc24e53
            CHANGE_ME_BEFORE_PRODUCTION                      | a password | a992bdd3521f3688bb91396a9650a60e
            Correct-Horse-Battery-Staple-And-Some-More-Words | a password | 1eac75a1f9d4472f527b0aae457a6703
            correcthorsebatterystaple2correcthorse4batte     | a password | 67039514c95c5f40045f4b9cb376d2b5
            b3BlbiBzZXNhbWUsIHBsZWFzZSE=                     | of text    | 080df2755a53bf5910275e671cbf4ae5
            MTpBQUVDQXdRRkJnY0lDUW9MREEwT0R3PT0K             | twice      | 01050769894e9d50e997756ca5d42f18
            AAAAAAAAAAAAAAAAAAAAAA==                         | all alike  | fef02627729ea923d5cca651dfeb0314
            0123456789abcdef012345                           | like hex   | 82bb9d58a60fccfbf6d46991168d600d
            000102030405060708090A0B0C0D0E0F                 | like hex   | 9ec18cbe574190b259585bf909b866ac
            0x000102030405060708090a0b0c0d0e0f               | like hex   | c668e2037122ff61763976a91cd20344
            00010203040506070809aAbBcCdDeEfF101112131415     | like hex   | 541cb35202593e80059823b62172bc39
            123e4567-e89b-42d3-a456-426614174000             | like hex   | 59f8f5b658967ef974f4708f0bd24477
            """)
    void whatIsNoRandomSecretIsRefusedButKeepsItsKeysAfterThePrefix(String secret, String cause, String tag) {
        for (String before : List.of("", "1:", "2:<new>\n 1 : ")) {
            String message = assertThrows(IllegalArgumentException.class, () -> parse(before + secret))
                    .getMessage();
            assertTrue(message.contains(cause) && message.contains("base64: or hex:"), message);
            assertFalse(message.contains(secret.substring(0, 12)), message);
            assertTrue(parse(before + "base64:" + secret).verify(new byte[0], Keys.hex("00000001" + tag)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16", "x-UTF-16LE-BOM"})
    void encodedTextIsRefusedHoweverItWasSaved(Charset charset) {
        String ring = "1:" + base64(OLD);
        for (String text : List.of(ring, "\ufeff" + ring + "\r\n", "\t" + ring, "my password")) {
            assertRefusedButKeptAfterThePrefix((text + " and so on").getBytes(charset), "of text");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "It\u2019s my very secret password!",
                "Caf\u00e9 has just 24 bytes!",
                "\u043c\u043e\u0439 \u043f\u0430\u0440\u043e\u043b\u044c 12345"
            })
    void soIsASentenceThatIsNotAscii(String sentence) {
        assertRefusedButKeptAfterThePrefix(sentence.getBytes(UTF_8), "of text");
    }

    @Test
    void aShortSecretMayHappenToBeUtf8() {
        byte[] secret = "k\u0394~9\u05d0Q{\u00e7]2w^Z".getBytes(UTF_8);
        assertArrayEquals(
                KeyRing.of(1, secret).tag(PAYLOAD), parse(base64(secret)).tag(PAYLOAD));
    }

    @Test
    void aSecretThatLostACharacterIsCalledDamaged() {
        for (String text : List.of(base64(OLD).substring(1), base64(Keys.random(33, 1)) + "A")) {
            String message = assertThrows(IllegalArgumentException.class, () -> parse(text))
                    .getMessage();
            assertTrue(message.contains("damaged"), message);
        }
    }

    @Test
    void aPlaceholderOfOneLetterIsRefused() {
        for (String text : List.of("x".repeat(22) + "==", "X".repeat(43) + "=")) {
            assertTrue(assertThrows(IllegalArgumentException.class, () -> parse(text))
                    .getMessage()
                    .contains("all alike"));
        }
    }

    private static void assertRefusedButKeptAfterThePrefix(byte[] secret, String cause) {
        String message = assertThrows(IllegalArgumentException.class, () -> parse(base64(secret)))
                .getMessage();
        assertTrue(message.contains(cause), message);
        assertArrayEquals(
                KeyRing.of(1, secret).tag(PAYLOAD),
                parse("base64:" + base64(secret)).tag(PAYLOAD));
    }

    @Test
    void theLongestSecretMayHaveAnyNumberOfWords() {
        assertThrows(IllegalArgumentException.class, () -> parse("Zzz-".repeat(341)));
    }

    @Test
    @Tag("large")
    void hugeTextIsRefusedInLinearTime() {
        for (String unit : List.of(
                "A", "A ", "/", " ", "=", "a.", "1:", "%a", "$", ";", "Ab", "Abc", "a-", "A".repeat(20) + " 1")) {
            for (String end : List.of("", "?")) {
                String text = "A" + unit.repeat(1_000_000 / unit.length()) + end;
                assertTimeoutPreemptively(
                        Duration.ofSeconds(30), () -> assertThrows(IllegalArgumentException.class, () -> parse(text)));
            }
        }
    }

    @Test
    void theLimitsThemselvesAreAllowed() {
        assertEquals(
                "key ring [2147483647, 0]", parse("2147483647:<new>,0:<old>").toString());
        assertTrue(parse(entries(64)).verify(PAYLOAD, KeyRing.of(64, OLD).tag(PAYLOAD)));
    }

    static Stream<Arguments> refusals() {
        String noId = " of the key ring: unless a secret is alone, write it as ID:BASE64."
                + " If openssl or base64 broke a long secret into lines, join them";
        String badId = "The id in entry 2 of the key ring is not a number from 0 to 2147483647";
        String secret = "The secret in entry 2 of the key ring ";
        String notBase64 =
                secret + "is not Base64: letters, digits, + and / or - and _, with = only as padding at the end";
        String quotes = "There are quotes in entry %d of the key ring: remove them";
        String comment = "There is a comment in entry %d of the key ring: remove it";
        String name = "There is a name such as NAME= or NAME: in entry 1 of the key ring: give only the value";
        String variable = "There is a variable in entry 1 of the key ring that was never expanded: is it set?";
        String several = "There are several secrets in entry 1 of the key ring: separate them with commas or line ends,"
                + " not with spaces, semicolons or \\n";
        String path = "There is a path in entry 1 of the key ring: give the file's contents, or use KeyRing.watch";
        String list = "There is a list's bracket or dash in entry 1 of the key ring: give the entries as one text";
        String notHex = secret + "is not hex: two digits for each byte, and nothing else";
        String length = secret + "must have 16 to 1024 bytes, but has ";
        return Stream.of(
                arguments("", "The key ring's text is empty"),
                arguments("\ufeff ,\r\n", "The key ring's text is empty"),
                arguments("<new>,<old>", "There is no id in entry 1" + noId),
                arguments("2:<unpadded>\n<old>", "There is no id in entry 2" + noId),
                arguments(
                        Base64.getMimeEncoder().encodeToString(Keys.random(64, 1)), "There is no id in entry 1" + noId),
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
                arguments("keys: <old>", name),
                arguments("${RPC_KEYS}", variable),
                arguments("${RPC_KEYS:}", variable),
                arguments("$RPC_KEYS", variable),
                arguments("1:$(cat key)", variable),
                arguments("%RPC_KEYS%", variable),
                arguments("@rpc.keys@", variable),
                arguments("{{ .Values.keys }}", variable),
                arguments("2:<new> 1:<old>", several),
                arguments("2:<new>;1:<old>", several),
                arguments("2:<new> ; 1:<old>", several),
                arguments("2:<new>\\n1:<old>", several),
                arguments("<new> <old>", several),
                arguments("base64:<new> base64:<old>", several),
                arguments("./keys", path),
                arguments("file:/run/secrets/keys", path),
                arguments("C:\\secrets\\keys", path),
                arguments("[2:<new>, 1:<old>]", list),
                arguments("- 2:<new>\n- 1:<old>", list),
                arguments(
                        "\ufffd\ufffd2\0:\0",
                        "There are bytes that are not text in entry 1 of the key ring: save it as UTF-8, not UTF-16"),
                arguments("2:<new>,1:base64:\u0141AAA<old>", notBase64),
                arguments("2:<new>,1:hex:" + "abc".repeat(11), notHex),
                arguments("2:<new>,1:hex:0x" + "ab".repeat(16), notHex),
                arguments("2:<new>,1:hex:" + "ab".repeat(11), length + 11),
                arguments("2:<new>,1:", secret + "is empty"),
                arguments("2:<new>,1:base64:" + base64(Keys.random(15, 1)), length + 15),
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
