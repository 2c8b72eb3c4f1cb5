package rpc;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * One end of a connection: writes and checks frames in two direct buffers, with no copy and no allocation.
 *
 * <pre>
 * payload length (4) | sequence number (8) | payload | SipHash128-2-4 of all that (16)
 * </pre>
 *
 * Numbers are big-endian. Each direction counts its frames from zero.
 */
final class Frames {
    static final int MAX_PAYLOAD = 64 * 1024;

    private static final int HEADER = 12;
    private static final int TAG = 16;

    private final ByteBuffer in = ByteBuffer.allocateDirect(HEADER + MAX_PAYLOAD + TAG);
    private final ByteBuffer inPayload = in.slice(HEADER, MAX_PAYLOAD).asReadOnlyBuffer();
    private final ByteBuffer inTag = in.duplicate();
    private final ByteBuffer out = ByteBuffer.allocateDirect(HEADER + MAX_PAYLOAD + TAG);
    private final ByteBuffer outPayload = out.slice(HEADER, MAX_PAYLOAD);
    private final ByteBuffer outTag = out.duplicate();

    private TimedSocket socket;
    private Handshake.Session session;
    private long sent;
    private long received;

    /** Starts a connection. A server reuses the buffers for one after another, so they are wiped. */
    void attach(TimedSocket newSocket, Handshake.Session newSession) {
        socket = newSocket;
        session = newSession;
        sent = 0;
        received = 0;
        in.clear();
        out.clear();
        for (int i = 0; i < in.capacity(); i += Integer.BYTES) {
            in.putInt(i, 0);
            out.putInt(i, 0);
        }
    }

    /** An empty buffer for the next payload to send. */
    ByteBuffer nextPayload() {
        return outPayload.clear().order(ByteOrder.BIG_ENDIAN); // Its last user may have changed the order.
    }

    /** Sends what was put into {@link #nextPayload}. */
    void send() throws IOException {
        int length = outPayload.position();
        int end = HEADER + length;
        out.clear().putInt(0, length).putLong(4, sent++).limit(end);
        session.sending().tag(out, outTag.position(end));
        socket.restartClock();
        socket.write(out.limit(end + TAG));
    }

    /** The next payload, valid until the next call; or null if the peer closed the connection between frames. */
    ByteBuffer receive() throws IOException {
        socket.restartClock();
        if (!socket.readOrEnd(in.clear().limit(HEADER))) {
            return null;
        }
        int length = in.getInt(0); // The one field that has to be used before it is verified.
        if (length < 0 || length > MAX_PAYLOAD) {
            throw new ProtocolException("The frame is too long");
        }
        int end = HEADER + length;
        socket.read(in.limit(end + TAG));
        if (!session.receiving()
                .verify(in.position(0).limit(end), inTag.limit(end + TAG).position(end))) {
            throw new ProtocolException("The tag is wrong");
        }
        if (in.getLong(4) != received) {
            throw new ProtocolException("The frame is out of sequence");
        }
        received++;
        return inPayload.clear().limit(length).order(ByteOrder.BIG_ENDIAN);
    }
}
