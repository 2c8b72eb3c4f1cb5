package dev.siphash.spring;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpRequest;
import org.springframework.http.MediaType;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.InterceptingClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;

/** Signs below all of a client's interceptors, so that they may change a request, or send it again. */
final class SigningFactory implements ClientHttpRequestFactory {
    /** HttpURLConnection calls these requests forms if they have no type, even with no body. */
    private static final Set<HttpMethod> TYPED_AS_FORMS = Set.of(HttpMethod.POST, HttpMethod.DELETE);

    private final ClientHttpRequestFactory transport;
    private final Signer signer;
    private final ClientHttpRequestFactory buffering;

    SigningFactory(ClientHttpRequestFactory factory, Signer signer) {
        this.transport = bare(factory);
        this.signer = signer;
        this.buffering = new InterceptingClientHttpRequestFactory(
                transport, List.of((request, body, unused) -> send(request, body)));
    }

    /** A builder may be used for one service after another. Bodies are buffered here already. */
    private static ClientHttpRequestFactory bare(ClientHttpRequestFactory factory) {
        if (factory instanceof SigningFactory signing) {
            return signing.transport;
        }
        return factory instanceof BufferingClientHttpRequestFactory buffered ? buffered.getDelegate() : factory;
    }

    @Override
    public ClientHttpRequest createRequest(URI uri, HttpMethod method) throws IOException {
        return buffering.createRequest(uri, method);
    }

    ClientHttpResponse send(HttpRequest request, byte[] body) throws IOException {
        if (transport instanceof SimpleClientHttpRequestFactory
                && body.length == 0
                && TYPED_AS_FORMS.contains(request.getMethod())
                && request.getHeaders().getContentType() == null) {
            request.getHeaders().setContentType(MediaType.APPLICATION_FORM_URLENCODED);
        }
        return signer.intercept(request, body, this::sendOnce);
    }

    private ClientHttpResponse sendOnce(HttpRequest signed, byte[] body) throws IOException {
        ClientHttpRequest request = transport.createRequest(signed.getURI(), signed.getMethod());
        signed.getHeaders().forEach(request.getHeaders()::addAll);
        request.getAttributes().putAll(signed.getAttributes());
        // Apache's client neither retries nor redirects a request whose body cannot be repeated, as this lambda cannot.
        if (body.length > 0 || transport instanceof HttpComponentsClientHttpRequestFactory) {
            request.getHeaders().setContentLength(body.length);
            if (request instanceof StreamingHttpOutputMessage streaming) {
                streaming.setBody(out -> out.write(body));
            } else {
                request.getBody().write(body);
            }
        }
        return request.execute();
    }
}
