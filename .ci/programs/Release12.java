import dev.siphash.auth.Exchange;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RequestAuth;
import dev.siphash.auth.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;

/** Adds what release 1.2 brought: signed requests, tokens, many tags at once, and tables for any key. */
public final class Release12 {
    private static final byte[] BODY = {1, -2, 3};
    private static final KeyRing RING = KeyRing.parse("7:AAECAwQFBgcICQoLDA0ODw==");
    private static final InstantSource CLOCK = InstantSource.fixed(Instant.parse("2027-01-01T00:00:00Z"));

    private Release12() {}

    public static void main(String[] args) throws Exception {
        Release11.main(args);
        Shelf shelf = new Shelf(args);
        Release10.macs(shelf, Unnamed.findProvider());
        requests(shelf);

        Tokens tokens = Tokens.of(RING, Duration.ofMinutes(5)).withClock(CLOCK);
        String token = shelf.stored("token", tokens.issue(BODY, "caf\u00e9", ""));
        Shelf.check(Arrays.equals(BODY, tokens.open(token, "caf\u00e9", "")), "a token's payload changed");
    }

    private static void requests(Shelf shelf) throws Exception {
        RequestAuth auth = RequestAuth.builder(RING).clock(CLOCK).build();
        String header = shelf.stored("header", auth.sign("POST /orders", BODY).header());
        auth.verify(header, "POST /orders", BODY);
        try {
            auth.verify(header, "POST /orders", BODY);
            Shelf.check(false, "a replay was taken");
        } catch (RefusedException refusal) {
            String reason = shelf.serialized("refusal", refusal).reason().name();
            Shelf.check(reason.equals("REPLAYED"), refusal.toString());
        }

        Exchange call = auth.sign("GET /", BODY);
        Exchange served = auth.verify(call.header(), "GET /", BODY);
        call.verifyReply(served.signReply("200", BODY), "200", BODY);
        Shelf.check(Arrays.equals(BODY, served.open(call.seal(BODY))), "a streamed message changed");
    }
}
