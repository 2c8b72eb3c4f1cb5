package dev.siphash.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RefusedException.Reason;
import dev.siphash.auth.Tokens;
import dev.siphash.testing.Keys;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Base64;
import java.util.Set;
import java.util.stream.Stream;

/** A token must open only with the text and the context that it was issued with, and only in its lifetime. */
public final class TokenFuzzer {
    private static final KeyRing RING =
            KeyRing.of(1, Keys.random(16, 1)).with(2, Keys.random(16, 2)).forPurpose("links");
    private static final Set<Reason> FORGED = Set.of(Reason.MALFORMED, Reason.UNKNOWN_KEY, Reason.WRONG_TAG);

    private TokenFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws RefusedException {
        Script script = new Script(input);
        int issuersLifetime = 1 + script.below(8);
        int openersLifetime = 1 + script.below(8);
        int age = script.below(20) - 10;
        Tokens issuer = tokens(issuersLifetime, 0);
        Tokens opener = tokens(openersLifetime, age);
        byte[] payload = script.data();
        String[] context = Stream.generate(script::text).limit(script.below(3)).toArray(String[]::new);
        if (!Stream.of(context).allMatch(UTF_8.newEncoder()::canEncode)) {
            assertThrows(IllegalArgumentException.class, () -> issuer.issue(payload, context));
            assertEquals(Reason.MALFORMED, refusal(opener, issuer.issue(payload), context));
            return;
        }

        String token = issuer.issue(payload, context);
        assertTrue(FORGED.contains(refusal(opener, Damage.to(token, script), context)));
        String joined = String.join("", context);
        int cut = script.below(Math.min(joined.length() + 1, 65_536));
        for (String[] other : new String[][] {{}, {joined}, {joined.substring(0, cut), joined.substring(cut)}}) {
            assertTrue(Arrays.equals(other, context) || FORGED.contains(refusal(opener, token, other)));
        }

        // Only a token with no spare bits could end in punctuation, and so have its expiry moved.
        long expiry = ByteBuffer.wrap(Base64.getUrlDecoder().decode(token)).getLong(13);
        assertEquals(issuersLifetime, expiry, token.length() % 4 == 0 ? 7.0 : 0.0);
        if (age > Math.min(expiry, openersLifetime)) {
            assertEquals(Reason.EXPIRED, refusal(opener, token, context));
        } else if (-age > openersLifetime) {
            assertEquals(Reason.NOT_YET_VALID, refusal(opener, token, context));
        } else {
            assertArrayEquals(payload, opener.open(token, context));
        }
    }

    private static Tokens tokens(int lifetime, long now) {
        return Tokens.of(RING, Duration.ofMillis(lifetime)).withClock(InstantSource.fixed(Instant.ofEpochMilli(now)));
    }

    private static Reason refusal(Tokens opener, String token, String[] context) {
        return assertThrows(RefusedException.class, () -> opener.open(token, context))
                .reason();
    }
}
