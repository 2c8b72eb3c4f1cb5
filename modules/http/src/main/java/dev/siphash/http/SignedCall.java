package dev.siphash.http;

import static dev.siphash.http.Protocol.AUTHORIZATION;
import static dev.siphash.http.Protocol.PROOF;
import static dev.siphash.http.Protocol.SECOND_AUTHORIZATION;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RequestAuth;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpHeaders;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * One signed attempt at a request, for adapting an HTTP client other than the JDK's. Send exactly its method, URI,
 * headers and body, once: the client must neither retry nor follow redirects by itself. It is for one thread at a time.
 */
public final class SignedCall {
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final int MAX_REDIRECTS = 5;

    private final RequestAuth auth;
    private final HttpOptions options;
    private final Request request;
    private final int redirects;
    private final Exchange exchange;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Request(String method, URI uri, HttpHeaders headers, byte[] body) {}

    private SignedCall(RequestAuth auth, HttpOptions options, Request request, int redirects) {
        this.auth = auth;
        this.options = options;
        this.request = request;
        this.redirects = redirects;
        URI uri = request.uri;
        String target =
                Protocol.target(request.method, uri.getRawPath(), uri.getRawQuery(), options, this::asciiValues);
        this.exchange = auth.sign(target, request.body);
    }

    /**
     * {@return the request, signed}
     *
     * @param auth has the purpose of the service that is called
     * @param options the settings
     * @param method such as {@code POST}
     * @param uri an absolute URI
     * @param headers all that the application has set, with {@code Content-Type} if one will be sent
     * @param body the bytes to send, which are not copied
     * @throws IllegalArgumentException if a signed header is not ASCII
     */
    public static SignedCall sign(
            RequestAuth auth, HttpOptions options, String method, URI uri, HttpHeaders headers, byte[] body) {
        return new SignedCall(auth, options, new Request(method, escaped(uri), headers, body), 0);
    }

    /** {@return the method to send} */
    public String method() {
        return request.method;
    }

    /** {@return the URI to call, with all that is not ASCII escaped} */
    public URI uri() {
        return request.uri;
    }

    /** {@return the body to send, which is not a copy} */
    public byte[] body() {
        return request.body;
    }

    /**
     * Gives every header to send, with the signature among them. {@code Accept-Encoding} is left out if the reply needs
     * a proof, since a server compresses after it signs.
     *
     * @param sink takes a name and one value
     */
    public void forEachHeader(BiConsumer<String, String> sink) {
        headers(false).forEach((name, values) -> values.forEach(value -> sink.accept(name, value)));
    }

    Map<String, List<String>> headers(boolean authorizationIsTaken) {
        Map<String, List<String>> sent = new LinkedHashMap<>(4);
        // A signature that is here already was copied from some other request.
        request.headers.map().forEach((name, values) -> {
            if (name.equalsIgnoreCase(AUTHORIZATION)) {
                List<String> credentials = values.stream()
                        .filter(value -> !Protocol.isSignature(name, value))
                        .toList();
                if (!credentials.isEmpty()) {
                    sent.put(AUTHORIZATION, credentials);
                }
            } else if (!name.equalsIgnoreCase(SECOND_AUTHORIZATION)
                    && !(name.equalsIgnoreCase("Accept-Encoding") && needsProof())) {
                sent.put(name, values);
            }
        });
        boolean isTaken = authorizationIsTaken || sent.containsKey(AUTHORIZATION);
        sent.put(isTaken ? SECOND_AUTHORIZATION : AUTHORIZATION, List.of(Protocol.SCHEME + " " + exchange.header()));
        return sent;
    }

    /** {@return false if the path is among the {@linkplain HttpOptions#unsignedReplies unsigned replies}} */
    public boolean needsProof() {
        return !options.unsignedReplies.contains(request.uri.getRawPath());
    }

    /**
     * {@return the reply's body, read whole and verified}
     *
     * @param status the reply's status
     * @param headers the reply's headers
     * @param body the reply's body, which is left open
     * @throws UnverifiedReplyException if the reply must not be believed
     * @throws IOException if it cannot be read
     */
    public byte[] readVerified(int status, HttpHeaders headers, InputStream body) throws IOException {
        requireProof(status, headers); // First, since an unsigned body may never end.
        byte[] bytes = body.readNBytes(options.maxReply + 1);
        checkLength(status, bytes.length);
        return verify(status, headers, bytes);
    }

    /**
     * {@return the next call, newly signed, if the reply redirects to the same scheme, host and port} There is none
     * after five redirects.
     *
     * @param status that of a verified reply
     * @param headers those of that reply
     */
    public Optional<SignedCall> redirect(int status, HttpHeaders headers) {
        if (!REDIRECTS.contains(status) || redirects == MAX_REDIRECTS) {
            return Optional.empty();
        }
        return headers.firstValue(Protocol.LOCATION)
                .flatMap(this::inSameOrigin)
                .map(uri -> new SignedCall(auth, options, redirected(status, uri), redirects + 1));
    }

    static String requireProof(int status, HttpHeaders headers) throws UnverifiedReplyException {
        List<String> proofs = headers.allValues(PROOF);
        if (proofs.isEmpty()) {
            String message = "The reply is unsigned, with status " + status + ". " + likelyCause(status, headers);
            throw new UnverifiedReplyException(status, message, null);
        }
        return proofs.get(0);
    }

    void checkLength(int status, long length) throws UnverifiedReplyException {
        if (length > options.maxReply) {
            String message = "The reply, with status %s, has more than %s bytes. The limit is %s";
            throw new UnverifiedReplyException(
                    status, message.formatted(status, options.maxReply, HttpOptions.REPLY_LIMIT), null);
        }
    }

    byte[] verify(int status, HttpHeaders headers, byte[] body) throws UnverifiedReplyException {
        String proof = requireProof(status, headers);
        try {
            exchange.verifyReply(proof, Protocol.status(status, options, headers::allValues), body);
            return body;
        } catch (RefusedException refusal) {
            String message = "The reply, with status " + status + ", has a wrong proof. It was changed on the way, as"
                    + " by a proxy that compresses or rewrites it, or the two ends list different signed headers";
            throw new UnverifiedReplyException(status, message, refusal);
        }
    }

    private static String likelyCause(int status, HttpHeaders headers) {
        if (Protocol.isEndless(headers.firstValue(Protocol.CONTENT_TYPE).orElse(null))) {
            return HttpOptions.STREAM_ADVICE;
        }
        return switch (status) {
            case 401 -> "The server may have refused the request, and its log then says why";
            case 413 -> "The request's body may be over the server's limit: " + SignedRequestFilter.BODY_LIMIT;
            case 503 -> "The server, or its replay store, may be down";
            default -> "It may come from a proxy, or from a path whose replies the server does not sign";
        };
    }

    private Request redirected(int status, URI uri) {
        String method = request.method;
        boolean becomesGet = status == 303 ? !method.equals("HEAD") : status < 303 && method.equals("POST");
        if (!becomesGet) {
            return new Request(method, uri, request.headers, request.body);
        }
        HttpHeaders headers =
                HttpHeaders.of(request.headers.map(), (name, value) -> !Protocol.startsWith(name, "Content-"));
        return new Request("GET", uri, headers, Protocol.NO_BODY);
    }

    private Optional<URI> inSameOrigin(String location) {
        URI from = request.uri;
        try {
            // Given only a query, resolve would drop the path's last segment, against RFC 3986.
            URI to = location.startsWith("?")
                    ? new URI(from.getScheme() + "://" + from.getRawAuthority() + from.getRawPath() + location)
                    : from.resolve(new URI(location));
            boolean isSame = from.getScheme().equalsIgnoreCase(to.getScheme())
                    && to.getHost() != null
                    && to.getHost().equalsIgnoreCase(from.getHost())
                    && port(to) == port(from);
            return isSame ? Optional.of(escaped(to)) : Optional.empty();
        } catch (URISyntaxException unusable) {
            return Optional.empty();
        }
    }

    private static int port(URI uri) {
        if (uri.getPort() >= 0) {
            return uri.getPort();
        }
        return uri.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    }

    private static URI escaped(URI uri) {
        String ascii = uri.toASCIIString();
        return ascii.equals(uri.toString()) ? uri : URI.create(ascii);
    }

    private List<String> asciiValues(String name) {
        List<String> values = request.headers.allValues(name);
        for (String value : values) {
            if (!isPrintable(value)) {
                throw new IllegalArgumentException(
                        "The signed header " + name + " must be printable ASCII, or clients change it");
            }
        }
        return values;
    }

    private static boolean isPrintable(String value) {
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if ((c < ' ' && c != '\t') || c > '~') {
                return false;
            }
        }
        return true;
    }
}
