package dev.siphash.spring;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.RestClient;

/** Keeps a client signed when its builder is later given another factory in the {@link SigningFactory}'s place. */
final class LateFactory implements ClientHttpRequestInterceptor {
    private static final LateFactory INTERCEPTOR = new LateFactory();
    private static final String SIGNING = LateFactory.class.getName();

    private LateFactory() {}

    static void cover(RestClient.Builder builder, Signer signer) {
        builder.requestInterceptors(interceptors -> interceptors.remove(INTERCEPTOR));
        builder.requestInterceptor(INTERCEPTOR);
        builder.requestInitializer(request -> {
            ClientHttpRequestFactory factory = requireNonNull(SpringFields.factoryOf(request));
            if (!(factory instanceof SigningFactory)) {
                request.getAttributes().put(SIGNING, signing(SpringFields.interceptorsOf(request), factory, signer));
            }
        });
    }

    /** Only the last interceptor can go straight to the factory, and so keep Apache's client from retrying. */
    private static ClientHttpRequestInterceptor signing(
            List<?> interceptors, ClientHttpRequestFactory factory, Signer signer) {
        if (interceptors.indexOf(INTERCEPTOR) < interceptors.size() - 1) {
            return signer;
        }
        return (request, body, unused) -> new SigningFactory(factory, signer).send(request, body);
    }

    @Override
    public ClientHttpResponse intercept(HttpRequest request, byte[] body, ClientHttpRequestExecution next)
            throws IOException {
        return request.getAttributes().get(SIGNING) instanceof ClientHttpRequestInterceptor signing
                ? signing.intercept(request, body, next)
                : next.execute(request, body);
    }
}
