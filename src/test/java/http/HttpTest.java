package http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.net.httpserver.HttpServer;
import dev.siphash.auth.Exchange;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RefusedException.Reason;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import dev.siphash.auth.Tokens;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpTest {
    private static final KeyRing RING = KeyRing.random();
    private static final byte[] TEA = "tea".getBytes(UTF_8);
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final RequestAuth auth = RequestAuth.of(RING);
    private final SignedClient client = new SignedClient(HTTP, auth);
    private final List<Reason> logged = new CopyOnWriteArrayList<>();
    private Shop shop;

    @BeforeEach
    void open() throws IOException {
        RequestAuth forTwo = RequestAuth.builder(RING)
                .maxAge(Duration.ofHours(1))
                .replayStore(ReplayStore.inMemory(2))
                .build();
        shop = new Shop(forTwo, Tokens.of(RING, Duration.ofHours(1)), refusal -> logged.add(refusal.reason()));
    }

    @AfterEach
    void close() {
        shop.close();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, '', There is no GET /",
        "GET, /a?, There is no GET /a",
        "PUT, /a%2fb/../c?x=1+2&y=%20#top, There is no PUT /a%2fb/../c?x=1+2&y=%20",
        "GET, /caf\u00e9?\u20ac, There is no GET /caf%C3%A9?%E2%82%AC",
        "HEAD, /a, ''"
    })
    void bothEndsMakeTheSameTarget(String method, String path, String answer) throws Exception {
        assertEquals(answer, client.send(method, shop.uri(path), new byte[0]).text());
    }

    @Test
    void aRefusalIs401AndAFullStore503() throws Exception {
        URI orders = shop.uri("/orders");
        Exchange call = auth.sign("POST /orders", TEA);
        assertEquals(401, statusOf(HttpRequest.newBuilder(orders).build()));
        assertEquals(401, statusOf(SignedClient.request("PUT", orders, TEA, call)));
        assertEquals(401, statusOf(SignedClient.request("POST", shop.uri("/orders?dry=1"), TEA, call)));
        assertEquals(201, statusOf(SignedClient.request("POST", orders, TEA, call)));
        assertEquals(401, statusOf(SignedClient.request("POST", orders, TEA, call)));
        assertEquals(201, client.send("POST", orders, TEA).status());
        assertEquals(
                "An unverified reply with the status 503",
                assertThrows(IOException.class, () -> client.send("POST", orders, TEA))
                        .getMessage());
        assertEquals(
                List.of(Reason.MALFORMED, Reason.WRONG_TAG, Reason.WRONG_TAG, Reason.REPLAYED, Reason.UNAVAILABLE),
                logged);
    }

    @Test
    void theBodyIsLimited() throws Exception {
        assertEquals(404, client.send("PUT", shop.uri("/"), new byte[65_536]).status());
        byte[] tooLong = new byte[65_537];
        assertEquals(413, statusOf(SignedClient.request("PUT", shop.uri("/"), tooLong, auth.sign("PUT /", tooLong))));
    }

    @Test
    void theClientRefusesAReplyThatWasChangedOrIsTooLong() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/changed", http -> {
            try (http) {
                String header =
                        http.getRequestHeaders().getFirst("Authorization").split(" ")[1];
                String proof = auth.verify(header, "GET /changed", new byte[0]).signReply("500", TEA);
                http.getResponseHeaders().set("Reply-Proof", proof);
                new Reply(200, TEA).sendTo(http);
            } catch (RefusedException e) {
                throw new IOException(e);
            }
        });
        server.createContext(
                "/long", new SignedHandler(auth, (target, body) -> new Reply(200, new byte[65_537]), e -> {}));
        server.start();
        try {
            URI root = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
            IOException changed =
                    assertThrows(IOException.class, () -> client.send("GET", root.resolve("/changed"), new byte[0]));
            assertEquals(Reason.WRONG_TAG, ((RefusedException) changed.getCause()).reason());
            IOException tooLong =
                    assertThrows(IOException.class, () -> client.send("GET", root.resolve("/long"), new byte[0]));
            assertEquals("The reply has more than 65536 bytes", tooLong.getMessage());
        } finally {
            server.stop(0);
        }
    }

    static int statusOf(HttpRequest request) throws IOException, InterruptedException {
        return HTTP.send(request, BodyHandlers.discarding()).statusCode();
    }
}
