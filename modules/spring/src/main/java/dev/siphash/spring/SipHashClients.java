package dev.siphash.spring;

import dev.siphash.auth.RequestAuth;
import dev.siphash.http.HttpOptions;
import java.util.function.Consumer;
import org.springframework.web.client.RestClient;

/** The bean that makes a {@link RestClient} sign its calls, with the keys under {@code siphash}. */
public final class SipHashClients {
    private final SipHashProperties properties;
    private final HttpOptions options;
    private final BootTransports transports;

    SipHashClients(SipHashProperties properties, BootTransports transports) {
        this.properties = properties;
        this.options = properties.options();
        this.transports = transports;
    }

    /**
     * {@return what to give to {@link RestClient.Builder#apply}} The client then signs each attempt, and follows
     * redirects only within the origin. A reply that it cannot verify is a {@code ResourceAccessException}, caused by
     * an {@link dev.siphash.http.UnverifiedReplyException}.
     *
     * <p>A request factory of your own is kept. Set it first, and keep it from following redirects by itself.
     *
     * @param service the {@code siphash.service} of the server that is called
     * @param unsignedReplies paths whose replies are streamed and not verified; the server must list them too
     * @throws IllegalStateException if there are no keys, or the name is empty or has spaces around it
     */
    public Consumer<RestClient.Builder> calling(String service, String... unsignedReplies) {
        SipHashProperties.requireName("The service that is called", service);
        RequestAuth auth = RequestAuth.of(properties.rings(service));
        Signer signer = new Signer(auth, options.unsignedReplies(unsignedReplies), transports.followsRedirects());
        return builder -> {
            builder.requestFactory(new SigningFactory(transports.under(builder), signer));
            LateFactory.cover(builder, signer);
        };
    }
}
