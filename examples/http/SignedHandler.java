package http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.siphash.auth.Exchange;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RequestAuth;
import java.io.IOException;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Passes only verified requests to a service, and signs its replies. */
public final class SignedHandler implements HttpHandler {
    private final RequestAuth auth;
    private final BiFunction<String, byte[], Reply> service;
    private final Consumer<RefusedException> log;

    /** The service is given the target and the body, and nothing that was not signed. */
    public SignedHandler(RequestAuth auth, BiFunction<String, byte[], Reply> service, Consumer<RefusedException> log) {
        this.auth = auth;
        this.service = service;
        this.log = log;
    }

    @Override
    public void handle(HttpExchange http) throws IOException {
        try (http) {
            byte[] body = http.getRequestBody().readNBytes(Protocol.MAX_BODY + 1);
            (body.length > Protocol.MAX_BODY ? Reply.of(413, "") : answer(http, body)).sendTo(http);
        }
    }

    private Reply answer(HttpExchange http, byte[] body) {
        String target = Protocol.target(http.getRequestMethod(), http.getRequestURI());
        Exchange served;
        try {
            served = auth.verify(signature(http), target, body);
        } catch (RefusedException refusal) {
            log.accept(refusal);
            if (refusal.reason() == RefusedException.Reason.UNAVAILABLE) {
                return Reply.of(503, "");
            }
            http.getResponseHeaders().set("WWW-Authenticate", Protocol.SCHEME);
            return Reply.of(401, "");
        }
        Reply reply = service.apply(target, body).asSentFor(http.getRequestMethod());
        String proof = served.signReply(Integer.toString(reply.status()), reply.body());
        http.getResponseHeaders().set(Protocol.PROOF_HEADER, proof);
        return reply;
    }

    /** Null if there is none. */
    private static String signature(HttpExchange http) {
        String value = http.getRequestHeaders().getFirst("Authorization");
        String prefix = Protocol.SCHEME + " ";
        boolean isOurs = value != null && value.regionMatches(true, 0, prefix, 0, prefix.length());
        return isOurs ? value.substring(prefix.length()) : null;
    }
}
