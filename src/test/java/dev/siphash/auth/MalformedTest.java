package dev.siphash.auth;

import static dev.siphash.auth.Ends.PAYLOAD;
import static dev.siphash.auth.Ends.RING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.RefusedException.Reason;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MalformedTest {
    private final RequestAuth auth = RequestAuth.of(RING, ReplayStore.inMemory());
    private final Tokens tokens = Tokens.of(RING, Duration.ofHours(1));
    private final Exchange call = auth.sign("GET /", PAYLOAD);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                           | is missing
            ''             | is missing
            "%s"           | is in quotes
            %%22%s%%22     | is in quotes
            '''%s'''     | is in quotes
            SipHash %s     | still has a scheme before it
            Bearer %s      | still has a scheme before it
            %s==           | is padded
            %s%%3d         | is padded
            ' %s'          | has white space around it
            '%s\t'         | has white space around it
            %.28s          | was cut short
            %.28s...       | has a character that is not URL-safe Base64
            """)
    void theRefusalSaysWhatIsWrong(String form, String fault) throws RefusedException {
        String proof = auth.verify(call.header(), "GET /", PAYLOAD).signReply("200", PAYLOAD);
        assertMalformed("The header " + fault, () -> auth.verify(as(form, call.header()), "GET /", PAYLOAD));
        assertMalformed("The proof " + fault, () -> call.verifyReply(as(form, proof), "200", PAYLOAD));
        assertMalformed("The token " + fault, () -> tokens.open(as(form, tokens.issue(PAYLOAD))));
    }

    @Test
    void soItDoesOfALengthOrAVersion() {
        assertMalformed("The header is too long", () -> auth.verify(call.header() + "AAAA", "GET /", PAYLOAD));
        assertMalformed(
                "The token was cut short",
                () -> tokens.open(tokens.issue(PAYLOAD).substring(0, 61)));
        assertMalformed(
                "The token has an unknown version",
                () -> tokens.open("B" + tokens.issue(PAYLOAD).substring(1)));
    }

    private static String as(String form, String text) {
        return form == null ? null : form.formatted(text);
    }

    private static void assertMalformed(String start, Executable attempt) {
        RefusedException refusal = assertThrows(RefusedException.class, attempt);
        assertEquals(Reason.MALFORMED, refusal.reason());
        assertTrue(refusal.getMessage().startsWith(start), refusal.getMessage());
    }
}
