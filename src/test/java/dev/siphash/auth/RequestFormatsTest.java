package dev.siphash.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds requests and tokens to the vectors in docs/formats.md, which come from an independent program. */
class RequestFormatsTest {
    private final Map<String, String> vectors = new HashMap<>();
    private final TestClock clock = new TestClock();
    private String block;
    private KeyRing ring;
    private byte[] message;

    @BeforeEach
    void readThePage() throws IOException {
        String[] parts = Files.readString(Path.of("docs/formats.md")).split("```text\n|```\n");
        block = parts[3];
        (parts[1] + block)
                .lines()
                .map(line -> line.replace("\"", "").split(" += "))
                .forEach(row -> vectors.put(row[0], row[1]));
        ring = KeyRing.parse(vectors.get("ring")).forSolePurpose();
        message = bytes("message");
        clock.millis = Long.parseLong(vectors.get("date"));
    }

    @Test
    void theVectorsNeverChange() throws GeneralSecurityException {
        assertArrayEquals(
                Keys.hex("ab8c4fbcd373347558353bf36c9e834d41b990327a077e9313a230377b35d6c0"),
                MessageDigest.getInstance("SHA-256").digest(block.getBytes(UTF_8)));
    }

    @Test
    void theClientsSide() throws RefusedException {
        String target = vectors.get("target");
        assertEquals(
                vectors.get("header 1"),
                auth(ring.withCurrent(1), "request nonce").sign(target, message).header());
        Exchange call = auth(ring, "request nonce").sign(target, message);
        assertEquals(vectors.get("header"), call.header());
        assertArrayEquals(bytes("client stream frame 0"), call.seal(message));
        assertArrayEquals(bytes("client stream frame 1"), call.seal(message));
        assertArrayEquals(message, call.open(bytes("server stream frame 0")));
        call.verifyReply(vectors.get("proof"), vectors.get("status"), message);
    }

    @Test
    void theServersSide() throws RefusedException {
        RequestAuth server = auth(ring.withCurrent(1), "server nonce"); // Its second half is the sender.
        Exchange served = server.verify(vectors.get("header"), vectors.get("target"), message);
        assertEquals(vectors.get("proof"), served.signReply(vectors.get("status"), message));
        assertArrayEquals(bytes("server stream frame 0"), served.seal(message));
        assertArrayEquals(message, served.open(bytes("client stream frame 0")));
        assertArrayEquals(message, served.open(bytes("client stream frame 1")));
        server.verify(vectors.get("header 1"), vectors.get("target"), message);
    }

    @Test
    void tokens() throws RefusedException {
        Tokens tokens = Tokens.of(ring, Duration.ofMinutes(5)).withClock(clock);
        assertEquals(vectors.get("token"), tokens.issue(message, vectors.get("purpose"), ""));
        assertEquals(vectors.get("bare token"), tokens.issue(new byte[0]));
        assertArrayEquals(message, tokens.open(vectors.get("token"), vectors.get("purpose"), ""));
    }

    /** Release 1.2 issued this. */
    @Test
    void aTokenThatEndsInPunctuationStillOpens() throws RefusedException {
        Tokens tokens = Tokens.of(ring, Duration.ofMinutes(5)).withClock(clock);
        assertEquals(8, tokens.open("AQAAAQIAAAGjGFxQewAAAaMYYORbbgAAAAAAAADThZqY9aHB_OG0n2gTHJD-").length);
    }

    /** A long body is hashed in two pieces, and the cut moves with the target's length. */
    @Test
    void theMacIsTheModelsAtEveryLength() {
        RequestAuth client = auth(ring, "request nonce");
        for (int targetLength : new int[] {0, 1, 7, 222, 223, 224, 479, 1000}) {
            for (int bodyLength = 0; bodyLength < 600; bodyLength++) {
                String target = "t".repeat(targetLength);
                byte[] body = Keys.random(bodyLength, targetLength);
                byte[] header =
                        Base64.getUrlDecoder().decode(client.sign(target, body).header());
                byte[] length = ByteBuffer.allocate(4).putInt(targetLength).array();
                byte[] covered = Model.join(Arrays.copyOf(header, 29), length, target.getBytes(UTF_8), body);
                assertArrayEquals(
                        Model.sipHash(bytes("request key 258"), 2, 4, 128, covered),
                        Arrays.copyOfRange(header, 29, 45));
            }
        }
    }

    @Test
    void everyUseHasThePagesKey() {
        RootKey root = ring.roots.get(0);
        Map.of(
                        "tag", root.ringTagSecret(),
                        "greeting", root.greetingSecret(),
                        "request", root.requestSecret(),
                        "reply", root.replySecret(),
                        "client stream", root.clientStreamSecret(),
                        "server stream", root.serverStreamSecret(),
                        "token", root.tokenSecret())
                .forEach((use, key) -> assertArrayEquals(bytes(use + " key 258"), key, use));
    }

    private byte[] bytes(String name) {
        return Keys.hex(vectors.get(name));
    }

    private RequestAuth auth(KeyRing keys, String nonce) {
        return new RequestAuth(
                RequestAuth.builder(keys).clock(clock).replayStore(ReplayStore.inMemory()), bytes(nonce));
    }
}
