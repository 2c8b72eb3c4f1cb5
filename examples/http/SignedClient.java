package http;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RequestAuth;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** Signs requests, and returns only verified replies. */
public final class SignedClient {
    private final HttpClient http;
    private final RequestAuth auth;

    public SignedClient(HttpClient http, RequestAuth auth) {
        this.http = http;
        this.auth = auth;
    }

    /** A refusal has no proof, so it is an exception. Anyone could have sent it: the request may have been served. */
    public Reply send(String method, URI uri, byte[] body) throws IOException, InterruptedException {
        URI escaped = URI.create(uri.toASCIIString());
        Exchange call = auth.sign(Protocol.target(method, escaped), body);
        HttpResponse<InputStream> response =
                http.send(request(method, escaped, body, call), BodyHandlers.ofInputStream());
        try (InputStream in = response.body()) {
            Reply reply = new Reply(response.statusCode(), in.readNBytes(Protocol.MAX_BODY + 1));
            if (reply.body().length > Protocol.MAX_BODY) {
                throw new IOException("The reply has more than " + Protocol.MAX_BODY + " bytes");
            }
            String proof = response.headers().firstValue(Protocol.PROOF_HEADER).orElse(null);
            call.verifyReply(proof, Integer.toString(reply.status()), reply.body());
            return reply;
        } catch (RefusedException refusal) {
            throw new IOException("An unverified reply with the status " + response.statusCode(), refusal);
        }
    }

    static HttpRequest request(String method, URI uri, byte[] body, Exchange call) {
        return HttpRequest.newBuilder(uri)
                .method(method, BodyPublishers.ofByteArray(body))
                .header("Authorization", Protocol.SCHEME + " " + call.header())
                .timeout(Duration.ofSeconds(30))
                .build();
    }
}
