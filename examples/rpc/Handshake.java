package rpc;

import dev.siphash.Hasher;
import dev.siphash.SipHashKey;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Map;

/**
 * Turns a shared secret into two keys for one connection. The client sends a key id (4 bytes) and a nonce (16), and the
 * server answers with a nonce (16). None of that is tagged: changing any of it changes the keys, so the first frame
 * fails.
 */
final class Handshake {
    private static final int NONCE = 16;
    private static final int HELLO = Integer.BYTES + NONCE;
    private static final String TO_SERVER = "rpc 1: client to server";
    private static final String TO_CLIENT = "rpc 1: server to client";

    /** A key for each direction, so that a frame sent back to its sender fails. */
    record Session(int keyId, SipHashKey shared, SipHashKey sending, SipHashKey receiving) {}

    private Handshake() {}

    static Session asClient(TimedSocket socket, int keyId, SipHashKey shared) throws IOException {
        byte[] hello = ByteBuffer.allocate(HELLO).putInt(keyId).put(nonce()).array();
        byte[] answer = new byte[NONCE];
        socket.write(ByteBuffer.wrap(hello));
        socket.read(ByteBuffer.wrap(answer));
        return new Session(
                keyId, shared, derive(shared, TO_SERVER, hello, answer), derive(shared, TO_CLIENT, hello, answer));
    }

    static Session asServer(TimedSocket socket, Map<Integer, SipHashKey> keys) throws IOException {
        byte[] hello = new byte[HELLO];
        socket.read(ByteBuffer.wrap(hello));
        int keyId = ByteBuffer.wrap(hello).getInt();
        SipHashKey shared = keys.get(keyId);
        if (shared == null) {
            throw new ProtocolException("The key id is unknown");
        }
        byte[] answer = nonce();
        socket.write(ByteBuffer.wrap(answer));
        return new Session(
                keyId, shared, derive(shared, TO_CLIENT, hello, answer), derive(shared, TO_SERVER, hello, answer));
    }

    /** Every part has a fixed length, so joining them is unambiguous. */
    private static SipHashKey derive(SipHashKey shared, String direction, byte[] hello, byte[] answer) {
        Hasher hasher = shared.withRounds(2, 4).withTagBits(128).newHasher();
        byte[] secret =
                hasher.updateUtf8(direction).update(hello).update(answer).tag();
        return SipHashKey.of(secret).withTagBits(128);
    }

    private static byte[] nonce() {
        byte[] nonce = new byte[NONCE];
        new SecureRandom().nextBytes(nonce);
        return nonce;
    }
}
