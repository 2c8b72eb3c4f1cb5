package dev.siphash.auth;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.testing.Buffers;
import dev.siphash.testing.Keys;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** Both ends of a channel that has started. */
record Ends(MacChannel client, MacChannel server) {
    static final byte[] OLD = Keys.random(32, 1);
    static final byte[] NEW = Keys.random(32, 2);
    static final KeyRing RING = KeyRing.of(1, OLD).forSolePurpose();
    static final byte[] PAYLOAD = Keys.random(43, 3);

    static Ends of(Delivery delivery) throws BadMessageException {
        return of(RING, delivery);
    }

    static Ends of(KeyRing ring, Delivery delivery) throws BadMessageException {
        return started(MacChannel.client(ring, delivery), MacChannel.server(ring, delivery));
    }

    static Ends started(MacChannel client, MacChannel server) throws BadMessageException {
        server.start(client.greeting());
        client.start(server.greeting());
        return new Ends(client, server);
    }

    static void assertRefused(Reason reason, Executable action) {
        assertEquals(reason, assertThrows(BadMessageException.class, action).reason());
    }

    static byte[] flip(byte[] bytes, int bit) {
        byte[] changed = bytes.clone();
        changed[bit / 8] ^= (byte) (1 << bit % 8);
        return changed;
    }

    /** The client's next frames. */
    List<byte[]> requests(int count) {
        return Stream.generate(this::request).limit(count).toList();
    }

    byte[] request() {
        return client.seal(PAYLOAD);
    }

    void assertOpens(byte[] request) throws BadMessageException {
        assertArrayEquals(PAYLOAD, server.open(request));
    }

    /** In both forms, neither of which may touch the frame. */
    void assertRefuses(Reason reason, byte[] request) {
        assertRefused(reason, () -> server.open(request));
        ByteBuffer buffer = Buffers.HEAP_SLICE.holding(request);
        assertRefused(reason, () -> server.open(buffer));
        assertArrayEquals(request, Buffers.remaining(buffer));
    }

    void assertBothDirectionsWork() throws BadMessageException {
        assertOpens(request());
        assertArrayEquals(PAYLOAD, client.open(server.seal(PAYLOAD)));
    }
}
