package dev.siphash.http;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A call as the JDK's client takes it. A builder would check and copy all that the client checks and copies again. */
final class SignedRequest extends HttpRequest {
    private final HttpRequest original;
    private final SignedCall call;
    private final HttpHeaders headers;

    SignedRequest(HttpRequest original, SignedCall call, boolean authorizationIsTaken) {
        this.original = original;
        this.call = call;
        Map<String, List<String>> values = new HashMap<>(4);
        call.forEachHeader(
                (name, value) -> values.computeIfAbsent(name, first -> new ArrayList<>(1))
                        .add(value),
                authorizationIsTaken);
        this.headers = HttpHeaders.of(values, (name, value) -> true);
    }

    @Override
    public String method() {
        return call.method();
    }

    @Override
    public URI uri() {
        return call.uri();
    }

    @Override
    public HttpHeaders headers() {
        return headers;
    }

    @Override
    public Optional<BodyPublisher> bodyPublisher() {
        byte[] body = call.body();
        return Optional.of(body.length == 0 ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(body));
    }

    @Override
    public boolean expectContinue() {
        return original.expectContinue();
    }

    @Override
    public Optional<Duration> timeout() {
        return original.timeout();
    }

    @Override
    public Optional<HttpClient.Version> version() {
        return original.version();
    }
}
