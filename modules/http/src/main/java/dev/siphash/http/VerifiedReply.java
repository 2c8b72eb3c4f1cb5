package dev.siphash.http;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSession;

/** A verified reply, with the body that the application's handler made of it. */
final class VerifiedReply<T> implements HttpResponse<T> {
    private final HttpResponse<Void> head;
    private final T body;

    private VerifiedReply(HttpResponse<Void> head, T body) {
        this.head = head;
        this.body = body;
    }

    /** Whatever the handler throws goes to the future. */
    static <T> CompletableFuture<HttpResponse<T>> deliver(
            HttpResponse<Void> head, byte[] bytes, BodyHandler<T> handler) {
        return CompletableFuture.completedFuture(new Info(head.statusCode(), head.headers(), head.version()))
                .thenCompose(info -> {
                    BodySubscriber<T> subscriber = handler.apply(info);
                    OneItem.offer(subscriber, bytes.length == 0 ? null : List.of(ByteBuffer.wrap(bytes)));
                    return subscriber.getBody();
                })
                .thenApply(body -> new VerifiedReply<>(head, body));
    }

    @Override
    public T body() {
        return body;
    }

    /** The JDK keeps the challenges that its authenticator answered, but nothing has verified them. */
    @Override
    public Optional<HttpResponse<T>> previousResponse() {
        return Optional.empty();
    }

    @Override
    public int statusCode() {
        return head.statusCode();
    }

    @Override
    public HttpHeaders headers() {
        return head.headers();
    }

    @Override
    public HttpRequest request() {
        return head.request();
    }

    @Override
    public Optional<SSLSession> sslSession() {
        return head.sslSession();
    }

    @Override
    public URI uri() {
        return head.uri();
    }

    @Override
    public HttpClient.Version version() {
        return head.version();
    }

    @Override
    public String toString() {
        return head.toString();
    }

    private record Info(int statusCode, HttpHeaders headers, HttpClient.Version version) implements ResponseInfo {}
}
