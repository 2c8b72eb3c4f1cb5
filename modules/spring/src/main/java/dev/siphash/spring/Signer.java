package dev.siphash.spring;

import dev.siphash.auth.RequestAuth;
import dev.siphash.http.HttpOptions;
import dev.siphash.http.SignedCall;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpRequest;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;

/** Adapts {@link SignedCall} to Spring's requests and replies. */
record Signer(RequestAuth auth, HttpOptions options, boolean followsRedirects) implements ClientHttpRequestInterceptor {
    @Override
    public ClientHttpResponse intercept(HttpRequest request, byte[] body, ClientHttpRequestExecution network)
            throws IOException {
        if (body.length > 0 && request.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE) == null) {
            // Or some clients would add a type of their own, after signing.
            request.getHeaders().setContentType(MediaType.APPLICATION_OCTET_STREAM);
        }
        SignedCall call = SignedCall.sign(
                auth, options, request.getMethod().name(), request.getURI(), plain(request.getHeaders()), body);
        while (call.needsProof()) {
            try (ClientHttpResponse reply = network.execute(Attempt.of(call, request), call.body())) {
                int status = reply.getStatusCode().value();
                var headers = plain(reply.getHeaders());
                byte[] content = readVerified(call, status, headers, reply.getBody());
                Optional<SignedCall> next = followsRedirects ? call.redirect(status, headers) : Optional.empty();
                if (next.isEmpty()) {
                    return new Verified(reply.getStatusCode(), reply.getHeaders(), content);
                }
                call = next.get();
            }
        }
        return network.execute(Attempt.of(call, request), call.body());
    }

    private static byte[] readVerified(SignedCall call, int status, java.net.http.HttpHeaders headers, InputStream body)
            throws IOException {
        try {
            return call.readVerified(status, headers, body);
        } catch (IOException e) {
            Streams.abandon(body);
            throw e;
        }
    }

    /** By forEach, which is the only way through the headers that Spring 6 and 7 share. */
    private static java.net.http.HttpHeaders plain(HttpHeaders headers) {
        Map<String, List<String>> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.forEach((name, values) -> copy.put(name, new ArrayList<>(values)));
        return java.net.http.HttpHeaders.of(copy, (name, value) -> true);
    }

    private record Attempt(SignedCall call, HttpHeaders headers, HttpRequest original) implements HttpRequest {
        static Attempt of(SignedCall call, HttpRequest original) {
            HttpHeaders headers = new HttpHeaders();
            call.forEachHeader(headers::add);
            if (call.needsProof()) {
                // Or some clients would ask for compression by themselves.
                headers.set(HttpHeaders.ACCEPT_ENCODING, "identity");
            }
            return new Attempt(call, headers, original);
        }

        @Override
        public HttpMethod getMethod() {
            return HttpMethod.valueOf(call.method());
        }

        @Override
        public URI getURI() {
            return call.uri();
        }

        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }

        @Override
        public Map<String, Object> getAttributes() {
            return original.getAttributes();
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Verified(HttpStatusCode status, HttpHeaders headers, byte[] body) implements ClientHttpResponse {
        @Override
        public HttpStatusCode getStatusCode() {
            return status;
        }

        /** The server's own phrase is not signed. */
        @Override
        public String getStatusText() {
            return status instanceof HttpStatus known ? known.getReasonPhrase() : "";
        }

        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }

        @Override
        public InputStream getBody() {
            return new ByteArrayInputStream(body);
        }

        @Override
        public void close() {}
    }
}
