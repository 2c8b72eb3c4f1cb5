package dev.siphash.auth;

import static dev.siphash.auth.Ends.NEW;
import static dev.siphash.auth.Ends.PAYLOAD;
import static dev.siphash.auth.Ends.RING;
import static dev.siphash.auth.Refusals.assertRefused;
import static dev.siphash.auth.Refusals.editsOf;
import static dev.siphash.auth.Refusals.reasonOf;
import static dev.siphash.auth.RefusedException.Reason.EXPIRED;
import static dev.siphash.auth.RefusedException.Reason.MALFORMED;
import static dev.siphash.auth.RefusedException.Reason.NOT_YET_VALID;
import static dev.siphash.auth.RefusedException.Reason.UNKNOWN_KEY;
import static dev.siphash.auth.RefusedException.Reason.WRONG_TAG;
import static dev.siphash.auth.TestClock.START;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.testing.Allocation;
import dev.siphash.testing.Keys;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final TestClock clock = new TestClock();
    private final Tokens tokens = Tokens.of(RING, MINUTE).withClock(clock);

    /** These lengths leave 4, 2 and no spare bits in the last character. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void onlyOneSpellingOpens(int length) throws RefusedException {
        byte[] payload = Keys.random(length, 1);
        String token = tokens.issue(payload, "alice");
        assertTrue(token.matches("[\\w-]{" + (50 + length) + "}"), token);
        for (String edit : editsOf(token)) {
            assertTrue(Set.of(MALFORMED, UNKNOWN_KEY, WRONG_TAG).contains(reasonOf(() -> tokens.open(edit, "alice"))));
        }
        assertArrayEquals(payload, tokens.open(token, "alice"));
        assertArrayEquals(payload, tokens.open(token, "alice"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 60_000})
    void noTokenEndsInPunctuationOrLosesMuchOfItsLife(int lifetime) throws RefusedException {
        Tokens issuer = Tokens.of(RING, Duration.ofMillis(lifetime)).withClock(clock);
        Tokens patient = Tokens.of(RING, Duration.ofHours(1)).withClock(clock);
        for (int i = 0; i < 20_000; i++) {
            byte[] payload = Keys.random(i % 10 == 0 ? 6 + i % 3 : 8, i);
            clock.millis = START;
            String token = issuer.issue(payload);
            assertTrue(Character.isLetterOrDigit(token.charAt(token.length() - 1)), token);
            clock.millis += Math.max(lifetime - 5, 0);
            assertArrayEquals(payload, issuer.open(token));
            clock.millis = START + lifetime + 1;
            assertRefused(EXPIRED, () -> issuer.open(token));
            if (lifetime > 1) { // A life of one millisecond has none to give up.
                assertRefused(EXPIRED, () -> patient.open(token));
            }
        }
    }

    @Test
    void everyContextIsADifferentOne() throws RefusedException {
        String[][] contexts = {{}, {""}, {"", ""}, {"ab"}, {"a", "b"}, {"b", "a"}, {"ab", ""}, {"a\0\0\0\1b"}, {"?"}};
        for (String[] issued : contexts) {
            String token = tokens.issue(PAYLOAD, issued);
            assertArrayEquals(PAYLOAD, tokens.open(token, issued));
            assertRefused(MALFORMED, () -> tokens.open(token, "\ud800"));
            for (String[] other : contexts) {
                if (other != issued) {
                    assertRefused(WRONG_TAG, () -> tokens.open(token, other));
                }
            }
        }
    }

    @Test
    void theLifetimeIsAllowedOnBothSides() throws RefusedException {
        String token = tokens.issue(PAYLOAD);
        for (int side : new int[] {1, -1}) {
            clock.millis = START + side * 60_000;
            assertArrayEquals(PAYLOAD, tokens.open(token));
            clock.millis += side;
            assertRefused(side > 0 ? EXPIRED : NOT_YET_VALID, () -> tokens.open(token));
            assertRefused(WRONG_TAG, () -> tokens.open(token, "alice"));
        }
    }

    @Test
    void theShorterOfTwoLifetimesHolds() {
        Tokens forAnHour = Tokens.of(RING, Duration.ofHours(1)).withClock(clock);
        String brief = tokens.issue(PAYLOAD);
        String lasting = forAnHour.issue(PAYLOAD);
        clock.millis += 60_001;
        assertRefused(EXPIRED, () -> forAnHour.open(brief));
        assertRefused(EXPIRED, () -> tokens.open(lasting));
    }

    @Test
    void aTokenLivesAsLongAsItsSecret() throws RefusedException {
        AtomicReference<KeyRing> ring = new AtomicReference<>(RING);
        Tokens rotating = Tokens.of(ring::get, Duration.ofDays(1));
        String underOld = rotating.issue(PAYLOAD);
        ring.set(RING.with(2, NEW).withCurrent(2));
        String underNew = rotating.issue(PAYLOAD);
        assertArrayEquals(PAYLOAD, rotating.open(underOld));
        ring.set(ring.get().without(1));
        assertRefused(UNKNOWN_KEY, () -> rotating.open(underOld));
        assertArrayEquals(PAYLOAD, rotating.open(underNew));
    }

    @Test
    void anotherPurposeOrUseIsRefused() {
        assertRefused(
                WRONG_TAG, () -> Tokens.of(RING.forPurpose("cookie"), MINUTE).open(tokens.issue(PAYLOAD)));
        RequestAuth auth = RequestAuth.of(RING, ReplayStore.inMemory());
        assertRefused(WRONG_TAG, () -> tokens.open(auth.sign("", new byte[0]).header()));
        assertRefused(WRONG_TAG, () -> auth.verify(tokens.issue(new byte[8]), "", new byte[0]));
    }

    @Test
    void theLongestTokenOpensAndALongerOneIsNotDecoded() throws RefusedException {
        String longest = tokens.issue(new byte[8192]);
        assertEquals(10_972, longest.length());
        assertArrayEquals(new byte[8192], tokens.open(longest));
        assertRefused(MALFORMED, () -> tokens.open(longest + "AA"));
        String huge = longest.repeat(1000);
        assertTrue(Allocation.of(() -> assertRefused(MALFORMED, () -> tokens.open(huge))) < 1_000_000);
    }

    @Test
    void badArgumentsAreRefused() {
        assertRefused(MALFORMED, () -> tokens.open(null));
        assertRefused(MALFORMED, () -> tokens.open("Ag" + tokens.issue(PAYLOAD).substring(2)));
        assertThrows(IllegalArgumentException.class, () -> tokens.issue(new byte[8193]));
        assertThrows(IllegalArgumentException.class, () -> tokens.issue(PAYLOAD, "\udc00"));
        assertThrows(IllegalArgumentException.class, () -> Tokens.of(RING, Duration.ZERO));
        assertThrows(NullPointerException.class, () -> tokens.issue(PAYLOAD, "a", null));
    }
}
