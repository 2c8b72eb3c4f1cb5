package dev.siphash.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.SipHashKey;
import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the library to the vectors in docs/formats.md, which come from an independent program. */
class FormatsTest {
    private final Map<String, String> vectors = new HashMap<>();
    private String block;
    private KeyRing ring;
    private byte[] message;

    @BeforeEach
    void readThePage() throws IOException {
        block = Files.readString(Path.of("docs/formats.md")).split("```text\n|```\n")[1];
        block.lines().map(line -> line.replace("\"", "").split(" += ")).forEach(row -> vectors.put(row[0], row[1]));
        ring = KeyRing.parse(vectors.get("ring"));
        message = bytes("message");
    }

    private byte[] bytes(String name) {
        return Keys.hex(vectors.get(name));
    }

    private MacChannel end(String role, long firstNumber) {
        return new MacChannel(role.equals("client"), ring, Delivery.IN_ORDER, bytes(role + " nonce"), firstNumber);
    }

    /** The digest is of the block as released, whose first secret had no prefix. */
    @Test
    void theVectorsNeverChange() throws GeneralSecurityException {
        assertArrayEquals(
                Keys.hex("062da1cc550f57015d378c5f525eed348acf3ecd2e7a2d5a2aa19cf422e5eac5"),
                MessageDigest.getInstance("SHA-256")
                        .digest(block.replace("base64:", "").getBytes(UTF_8)));
    }

    @Test
    void derivedKeysAndRingTags() {
        String purpose = vectors.get("purpose");
        assertArrayEquals(
                bytes("derive(secret 1, purpose)"),
                SipHashKey.derive(Keys.counting(0, 16), purpose).exportSecret());
        assertArrayEquals(bytes("tag 258"), ring.tag(message));
        assertArrayEquals(
                bytes("tag 258"), KeyRing.of(258, Keys.counting(32, 32)).tag(message));
        assertArrayEquals(bytes("tag 1"), ring.withCurrent(1).tag(message));
        assertTrue(ring.verify(message, bytes("tag 1")));
        assertArrayEquals(bytes("purpose tag"), ring.forPurpose(purpose).tag(message));
        assertArrayEquals(
                bytes("purpose tag, nested"),
                ring.forPurpose(purpose).forPurpose(purpose).tag(message));
    }

    @Test
    void greetingsAndFrames() throws BadMessageException {
        MacChannel client = end("client", 0);
        MacChannel server = end("server", 0);
        assertArrayEquals(bytes("client greeting"), client.greeting());
        assertArrayEquals(bytes("server greeting"), server.greeting());
        Ends.started(client, server);
        for (int number = 0; number < 3; number++) {
            client.rekey(ring.withCurrent(number < 2 ? 258 : 1));
            assertArrayEquals(bytes("client frame " + number), client.seal(message));
            assertArrayEquals(message, server.open(bytes("client frame " + number)));
        }
        assertArrayEquals(bytes("server frame 0"), server.seal(message));
    }

    @Test
    void theLastFrame() throws BadMessageException {
        Ends ends = Ends.started(end("client", Long.MAX_VALUE), end("server", Long.MAX_VALUE));
        assertArrayEquals(bytes("server frame 2^63 - 1"), ends.server().seal(message));
    }

    @Test
    void aGenuineFrameNumberedPastTheEndIsRefused() throws BadMessageException {
        for (Delivery delivery : Delivery.values()) {
            MacChannel server = new MacChannel(false, ring, delivery, bytes("server nonce"), 0);
            server.start(bytes("client greeting"));
            for (long number : new long[] {Long.MIN_VALUE, -1}) {
                byte[] body =
                        ByteBuffer.allocate(12).putInt(258).putLong(number).array();
                byte[] frame = Model.join(body, Model.sipHash(bytes("client frame key 258"), 2, 4, 128, body));
                Ends.assertRefused(Reason.OUT_OF_ORDER, () -> server.open(frame));
            }
        }
    }
}
