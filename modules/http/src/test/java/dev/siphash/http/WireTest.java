package dev.siphash.http;

import static dev.siphash.http.Caller.assertHas;
import static dev.siphash.http.network.Relay.statusOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.RequestAuth;
import dev.siphash.http.Container.Running;
import dev.siphash.http.network.Relay;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Pins the HTTP vectors of docs/formats.md, which .ci/formats.py computes. */
class WireTest {
    static final String SECRET = "base64:ICEiIyQlJicoKSorLC0uLzAxMjM0NTY3ODk6Ozw9Pj8=";

    private static final HttpOptions LISTED =
            HttpOptions.DEFAULTS.signedHeaders("X-Tenant", "Idempotency-Key", "X-Absent", "x-tenant", "Content-Type");

    private static final List<String> REQUESTS = List.of("""
            POST /caf%C3%A9/a%3Ab?dry=1 HTTP/1.1
            Host: orders
            X-Tenant: Red
            Content-Type: Application/JSON; charset=UTF-8
            Idempotency-Key: 7
            X-Tenant: Blue
            Authorization: SipHash AQAAAQIAAAGjGFxQe8DBwsPExcbHyMnKy8zNzs_i1ga6bMrjkyRHcbz7MH0i
            Content-Length: 11

            transfer 10""", """
            GET //a/b? HTTP/1.1
            Host: orders
            Authorization: SipHash AQAAAQIAAAGjGFxQe8DBwsPExcbHyMnKy8zNzs9rqg_qBtZvFGnhzsRt2vTC

            """, """
            PUT / HTTP/1.1
            Host: orders
            Content-Type: multipart/form-data; boundary=Ab
            Authorization: Bearer user
            SipHash-Authorization: SipHash AQAAAQIAAAGjGFxQe8DBwsPExcbHyMnKy8zNzs8rRsOhzHuZONnYt6JOeySC
            Content-Length: 11

            transfer 10""");

    @ParameterizedTest
    @EnumSource
    void aServerAcceptsThePublishedRequests(Container container, @TempDir Path folder) throws Exception {
        RequestAuth auth = RequestAuth.builder(KeyRing.parse("258:" + SECRET).forPurpose("orders"))
                .clock(InstantSource.fixed(Instant.ofEpochMilli(1_800_000_000_123L)))
                .replayStore((id, now, until) -> true)
                .build();
        try (Running server = container.serve(folder, new SignedRequestFilter(auth, LISTED)::addTo)) {
            for (String request : REQUESTS) {
                String reply = Relay.send(server.uri(), request.replace("\n", "\r\n"));
                assertEquals(200, statusOf(reply), request);
                assertHas("\r\nReply-Proof: ", reply);
            }
        }
    }

    @Test
    void aReplysStatusIsThePublishedText() {
        assertEquals(
                "201\ncontent-type:text/plain\nlocation:/orders/7",
                Protocol.status(
                        201, LISTED, headers("Location", "/orders/7", "Content-Type", "text/plain")::allValues));
        assertEquals(
                "304\nx-tenant:Red",
                Protocol.status(304, LISTED, headers("Content-Type", "text/plain", "X-Tenant", "Red")::allValues));
        assertEquals("200", Protocol.status(200, LISTED, name -> List.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "http://a/x, http://A:80/y, true",
        "https://a/x, HTTPS://a:443/y, true",
        "http://a/x, //a/y, true",
        "http://a/x, //b/y, false",
        "http://a/x, https://a/y, false",
        "https://a/x, http://a:443/y, false",
        "http://a/x, http://a:81/y, false",
        "http://a/x, http://a@b/y, false",
        "http://a/x, http://a.b/y, false",
        "http://a/x, http:y, false",
        "http://a/x, /\\b/y, false"
    })
    void aRedirectIsSignedOnlyForTheSameOrigin(URI from, String to, boolean isSigned) {
        SignedCall call = sign(from, headers("A", "1", "B", "2"));
        Optional<SignedCall> next = call.redirect(307, headers("Location", to, "A", "1"));
        assertEquals(isSigned, next.isPresent());
    }

    @Test
    void aSignedHeaderCannotPassForTwoOrChangeOnTheWay() {
        for (String value : List.of("7\nx-tenant:Red", "thé")) {
            HttpHeaders headers = headers("Idempotency-Key", value, "A", "1");
            assertThrows(IllegalArgumentException.class, () -> sign(URI.create("http://a/"), headers));
        }
    }

    private static SignedCall sign(URI uri, HttpHeaders headers) {
        return SignedCall.sign(RequestAuth.of(Caller.RING), LISTED, "GET", uri, headers, new byte[0]);
    }

    private static HttpHeaders headers(String first, String firstValue, String second, String secondValue) {
        return HttpHeaders.of(Map.of(first, List.of(firstValue), second, List.of(secondValue)), (name, value) -> true);
    }
}
