package dev.siphash.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.http.UnverifiedReplyException;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient.RequestHeadersSpec;

final class Replies {
    private Replies() {}

    /** The status and the body. */
    static String of(RequestHeadersSpec<?> request) {
        return request.exchange((sent, reply) ->
                reply.getStatusCode().value() + " " + new String(reply.getBody().readAllBytes(), UTF_8));
    }

    static void assertUnverified(String words, RequestHeadersSpec<?> request) {
        Throwable cause =
                assertThrows(ResourceAccessException.class, () -> of(request)).getCause();
        assertHas(words, assertInstanceOf(UnverifiedReplyException.class, cause));
    }

    static void assertHas(String words, Object text) {
        assertTrue(text.toString().contains(words), () -> "no \"" + words + "\" in: " + text);
    }
}
