package dev.siphash.http;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;

/** A call as the JDK's client takes it. A builder would check and copy all that the client checks and copies again. */
final class SignedRequest extends HttpRequest {
    /** As in the JDK's own publisher, since a socket copies all that is left of a piece for each partial write. */
    private static final int MAX_PIECE = 16 * 1024;

    private final HttpRequest original;
    private final SignedCall call;
    private final HttpHeaders headers;

    SignedRequest(HttpRequest original, SignedCall call, boolean authorizationIsTaken) {
        this.original = original;
        this.call = call;
        this.headers = HttpHeaders.of(call.headers(authorizationIsTaken), (name, value) -> true);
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
        return Optional.of(body.length == 0 ? BodyPublishers.noBody() : publisherOf(body));
    }

    /** A short body is spared the copy and the scheduler of the JDK's publisher. */
    private static BodyPublisher publisherOf(byte[] body) {
        return body.length > MAX_PIECE
                ? BodyPublishers.ofByteArray(body)
                : BodyPublishers.fromPublisher(network -> OneItem.offer(network, ByteBuffer.wrap(body)), body.length);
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
