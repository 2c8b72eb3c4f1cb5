package http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.RequestAuth;
import dev.siphash.auth.Tokens;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;

/** Calls two servers in turn at each step of a key rotation, and then shows what they refuse. */
public final class HttpDemo {
    /** Purposes are applied when the ring is loaded, not for each request. */
    private record Rings(KeyRing orders, KeyRing links) {
        Rings(KeyRing ring) {
            this(ring.forPurpose("orders"), ring.forPurpose("links"));
        }
    }

    private final HttpClient http = HttpClient.newHttpClient();
    private volatile Rings rings;

    private HttpDemo() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        new HttpDemo().run();
    }

    private void run() throws IOException, InterruptedException {
        byte[] nextSecret = new byte[32];
        new SecureRandom().nextBytes(nextSecret);
        KeyRing first = KeyRing.random(); // Across machines, KeyRing.parse(System.getenv("RPC_KEYS")).
        KeyRing added = first.with(2, nextSecret);
        KeyRing switched = added.withCurrent(2);
        rings = new Rings(first);

        RequestAuth auth = RequestAuth.of(() -> rings.orders());
        SignedClient client = new SignedClient(http, auth);
        byte[] tea = "tea".getBytes(UTF_8);
        try (Shop one = openShop();
                Shop two = openShop()) {
            List<Shop> shops = List.of(one, two);
            String link = "";
            for (KeyRing step : List.of(first, added, switched, switched.without(1))) {
                rings = new Rings(step);
                for (int turn = 0; turn < 2; turn++) {
                    Reply reply = client.send("POST", shops.get(turn).uri("/orders"), tea);
                    link = reply.text();
                    String what = step + ": server " + (turn + 1) + " answers " + reply.status();
                    show(
                            what + ", and the other opens its link",
                            HttpRequest.newBuilder(shops.get(1 - turn).uri(link))
                                    .build());
                }
            }

            Exchange call = auth.sign("POST /orders", tea);
            show("a changed order", SignedClient.request("POST", one.uri("/orders"), "gin".getBytes(UTF_8), call));
            show("the true order", SignedClient.request("POST", one.uri("/orders"), tea, call));
            show("a replay", SignedClient.request("POST", one.uri("/orders"), tea, call));
            show(
                    "a changed link",
                    HttpRequest.newBuilder(one.uri(link + "AAAA")).build());
        }
    }

    /** Each has its own store, so each would accept a request once. {@link RedisReplayStore} makes that once in all. */
    private Shop openShop() throws IOException {
        return new Shop(
                RequestAuth.of(() -> rings.orders()),
                Tokens.of(() -> rings.links(), Duration.ofMinutes(5)),
                refusal -> System.out.println("  the server logs " + refusal.reason()));
    }

    private void show(String what, HttpRequest request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
        System.out.println((what + ": " + response.statusCode() + " " + response.body()).strip());
    }
}
