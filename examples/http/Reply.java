package http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;

/** A status and a body. */
public record Reply(int status, byte[] body) {
    public static Reply of(int status, String text) {
        return new Reply(status, text.getBytes(UTF_8));
    }

    public String text() {
        return new String(body, UTF_8);
    }

    /** Some replies lose their body on the way, and must be signed without it. */
    Reply asSentFor(String method) {
        return method.equals("HEAD") || status == 204 || status == 304 ? of(status, "") : this;
    }

    void sendTo(HttpExchange http) throws IOException {
        byte[] sent = asSentFor(http.getRequestMethod()).body;
        http.sendResponseHeaders(status, sent.length == 0 ? -1 : sent.length);
        if (sent.length > 0) {
            http.getResponseBody().write(sent);
        }
    }
}
