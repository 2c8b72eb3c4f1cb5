package dev.siphash.http;

import static java.util.Objects.requireNonNull;

import dev.siphash.auth.RequestAuth;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.PushPromiseHandler;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * An {@link HttpClient} that signs each request, and shows a reply to its handler only once it is verified. Any other
 * reply is an {@link UnverifiedReplyException}. It is safe to share between threads.
 *
 * <p>Bodies are held whole in both directions. It has no WebSockets, and refuses pushed replies. On Java 21 and later,
 * close the client that you wrapped.
 */
public final class SignedHttpClient extends HttpClient {
    private final HttpClient transport;
    private final Redirect redirects;
    private final RequestAuth auth;
    private final HttpOptions options;

    private SignedHttpClient(HttpClient http, RequestAuth auth, HttpOptions options) {
        this.auth = requireNonNull(auth, "auth");
        this.options = requireNonNull(options, "options");
        this.redirects = http.followRedirects();
        this.transport = redirects == Redirect.NEVER ? http : withoutRedirects(http);
    }

    /**
     * {@return a client that signs, with the {@linkplain HttpOptions#DEFAULTS default settings}}
     *
     * @param http as for {@link #wrap(HttpClient, RequestAuth, HttpOptions)}
     * @param auth has the purpose of the service that is called
     */
    public static HttpClient wrap(HttpClient http, RequestAuth auth) {
        return wrap(http, auth, HttpOptions.DEFAULTS);
    }

    /**
     * {@return a client that signs}
     *
     * @param http sends the requests. If it follows redirects, a new client with its other settings takes its place.
     *     Each redirect within the origin is then verified and signed anew, and any other is returned as the reply
     * @param auth has the purpose of the service that is called
     * @param options the settings
     */
    public static HttpClient wrap(HttpClient http, RequestAuth auth, HttpOptions options) {
        return new SignedHttpClient(requireNonNull(http, "http"), auth, options);
    }

    /** The JDK would follow a redirect unverified, and take the old signature along. */
    private static HttpClient withoutRedirects(HttpClient http) {
        Builder copy = HttpClient.newBuilder()
                .version(http.version())
                .sslContext(http.sslContext())
                .sslParameters(http.sslParameters());
        http.authenticator().ifPresent(copy::authenticator);
        http.connectTimeout().ifPresent(copy::connectTimeout);
        http.cookieHandler().ifPresent(copy::cookieHandler);
        http.executor().ifPresent(copy::executor);
        http.proxy().ifPresent(copy::proxy);
        return copy.build();
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        requireNonNull(handler, "handler");
        SignedCall call = sign(request, await(WholeBody.of(request), "The request's body could not be read"));
        while (call.needsProof()) {
            ReplyHolder holder = new ReplyHolder(call);
            HttpResponse<Void> head;
            try {
                head = transport.send(asSent(request, call), holder);
            } catch (IOException e) {
                throw holder.refusal().orElse(e);
            }
            byte[] body = holder.verify(head.statusCode(), head.headers());
            Optional<SignedCall> next = redirect(call, head);
            if (next.isEmpty()) {
                return await(VerifiedReply.deliver(head, body, handler), "The reply's handler failed");
            }
            call = next.get();
        }
        return transport.send(asSent(request, call), handler);
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> handler) {
        requireNonNull(handler, "handler");
        CompletableFuture<byte[]> body = WholeBody.of(request);
        // A future made from the JDK's own passes cancel on to the exchange, so start from that one where possible.
        return body.isDone() && !body.isCompletedExceptionally()
                ? attempt(request, sign(request, body.join()), handler)
                : body.thenCompose(bytes -> attempt(request, sign(request, bytes), handler));
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
            HttpRequest request, BodyHandler<T> handler, @Nullable PushPromiseHandler<T> unused) {
        return sendAsync(request, handler);
    }

    private <T> CompletableFuture<HttpResponse<T>> attempt(
            HttpRequest request, SignedCall call, BodyHandler<T> handler) {
        if (!call.needsProof()) {
            return transport.sendAsync(asSent(request, call), handler);
        }
        ReplyHolder holder = new ReplyHolder(call);
        return transport
                .sendAsync(asSent(request, call), holder)
                .exceptionallyCompose(e -> CompletableFuture.failedFuture(
                        holder.refusal().map(Throwable.class::cast).orElse(e)))
                .thenCompose(head -> {
                    try {
                        byte[] body = holder.verify(head.statusCode(), head.headers());
                        return redirect(call, head)
                                .map(next -> attempt(request, next, handler))
                                .orElseGet(() -> VerifiedReply.deliver(head, body, handler));
                    } catch (UnverifiedReplyException e) {
                        return CompletableFuture.failedFuture(e);
                    }
                });
    }

    private static <T> T await(CompletableFuture<T> result, String failure) throws IOException, InterruptedException {
        try {
            return result.get();
        } catch (ExecutionException e) {
            throw new IOException(failure, e.getCause());
        }
    }

    private SignedCall sign(HttpRequest request, byte[] body) {
        return SignedCall.sign(auth, options, request.method(), request.uri(), request.headers(), body);
    }

    private Optional<SignedCall> redirect(SignedCall call, HttpResponse<Void> head) {
        return redirects == Redirect.NEVER ? Optional.empty() : call.redirect(head.statusCode(), head.headers());
    }

    private HttpRequest asSent(HttpRequest original, SignedCall call) {
        // A client that has an authenticator keeps Authorization for it.
        return new SignedRequest(original, call, authenticator().isPresent());
    }

    @Override
    public Redirect followRedirects() {
        return redirects;
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return transport.authenticator();
    }

    @Override
    public Optional<Duration> connectTimeout() {
        return transport.connectTimeout();
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return transport.cookieHandler();
    }

    @Override
    public Optional<Executor> executor() {
        return transport.executor();
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return transport.proxy();
    }

    @Override
    public SSLContext sslContext() {
        return transport.sslContext();
    }

    @Override
    public SSLParameters sslParameters() {
        return transport.sslParameters();
    }

    @Override
    public Version version() {
        return transport.version();
    }
}
