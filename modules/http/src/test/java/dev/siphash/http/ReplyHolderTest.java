package dev.siphash.http;

import static dev.siphash.http.Caller.assertUnverified;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.fail;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;

/** Replies in pieces that a test cannot ask of a network, and with lengths that only HTTP/2 lets differ. */
class ReplyHolderTest {
    private final RequestAuth auth = RequestAuth.of(Caller.RING, ReplayStore.inMemory());
    private final SignedCall call = SignedCall.sign(
            auth, HttpOptions.DEFAULTS, "GET", URI.create("http://shop/a"), headers(Map.of()), new byte[0]);
    private final List<Integer> shown = new ArrayList<>();
    private final ReplyHolder<String> holder = new ReplyHolder<>(call, head -> {
        shown.add(head.statusCode());
        return BodyHandlers.ofString().apply(head);
    });

    private record Head(int statusCode, HttpHeaders headers, HttpClient.Version version) implements ResponseInfo {}

    private static HttpHeaders headers(Map<String, List<String>> values) {
        return HttpHeaders.of(values, (name, value) -> true);
    }

    /** Starts a reply whose proof is for the body "tea". */
    private BodySubscriber<Void> start(int status, String... declaredLength) throws RefusedException {
        String signature = call.headers(false).get("Authorization").get(0).substring("SipHash ".length());
        Exchange served = auth.verify(signature, "GET /a", new byte[0]);
        String proof = served.signReply(status + "\nlocation:/b", "tea".getBytes(UTF_8));
        HttpHeaders headers = headers(Map.of(
                "Reply-Proof", List.of(proof), "Location", List.of("/b"), "Content-Length", List.of(declaredLength)));
        BodySubscriber<Void> network = holder.apply(new Head(status, headers, HttpClient.Version.HTTP_2));
        network.onSubscribe(new Flow.Subscription() {
            @Override
            public void request(long count) {}

            @Override
            public void cancel() {
                fail("cancelled");
            }
        });
        return network;
    }

    private static void give(BodySubscriber<Void> network, String... pieces) {
        for (String piece : pieces) {
            network.onNext(List.of(UTF_8.encode(piece)));
        }
    }

    @Test
    void aReplyIsShownOnceAsSoonAsItsLastByteComes() throws Exception {
        BodySubscriber<Void> network = start(200, "3");
        give(network, "", "t", "", "e");
        assertEquals(List.of(), shown);
        give(network, "a");
        assertEquals(List.of(200), shown);
        assertEquals("tea", holder.deliver().join());
        assertEquals(List.of(200), shown);
    }

    @Test
    void aReplyOfNoDeclaredLengthWaitsForItsEnd() throws Exception {
        give(start(200), "te", "a");
        assertEquals(List.of(), shown);
        assertEquals("tea", holder.deliver().join());
    }

    @Test
    void whatFollowsAGenuineBodyIsNeverShown() throws Exception {
        give(start(200, "3"), "tea", "pot");
        assertEquals("tea", holder.deliver().join());
    }

    @Test
    void aLengthThatCutsTheBodyShortIsRefused() throws Exception {
        give(start(200, "2"), "te", "a");
        assertUnverified(200, "wrong proof", holder::deliver);
        assertEquals(List.of(), shown);
    }

    @Test
    void aRedirectIsNotShownBeforeItCanBeFollowed() throws Exception {
        give(start(307, "3"), "tea");
        assertEquals(
                URI.create("http://shop/b"), holder.redirect().orElseThrow().uri());
        assertEquals(List.of(), shown);
    }

    @Test
    void aChangedRedirectIsNotFollowed() throws Exception {
        give(start(307, "3"), "two");
        assertUnverified(307, "wrong proof", holder::redirect);
    }

    @Test
    void aShortPieceDoesNotKeepItsNetworkBuffer() throws Exception {
        BodySubscriber<Void> network = start(200);
        byte[] buffer = new byte[16_384];
        var kept = new WeakReference<>(buffer);
        network.onNext(List.of(ByteBuffer.wrap(buffer, 0, 1)));
        buffer = null;
        System.gc();
        assertNull(kept.get());
        Reference.reachabilityFence(network);
    }
}
