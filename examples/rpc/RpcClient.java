package rpc;

import dev.siphash.SipHashKey;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.function.Consumer;

/** Makes authenticated calls, one at a time, on one connection. Payloads are not encrypted. */
public final class RpcClient implements Closeable {
    private final Frames frames = new Frames();
    private final TimedSocket socket;

    /** The timeout applies to connecting, to the handshake, and to each frame. */
    public RpcClient(InetSocketAddress server, int keyId, SipHashKey key, Duration timeout) throws IOException {
        SocketChannel channel = SocketChannel.open();
        Closeable opened = channel;
        try {
            channel.socket().connect(server, Math.toIntExact(timeout.toMillis()));
            socket = new TimedSocket(channel, timeout);
            opened = socket;
            frames.attach(socket, Handshake.asClient(socket, keyId, key));
        } catch (IOException | RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    /**
     * Sends the request that {@code writer} puts into a buffer of 64 KiB, and returns the verified response, which is
     * valid until the next call. After an IOException the client is closed.
     */
    public ByteBuffer call(Consumer<ByteBuffer> writer) throws IOException {
        writer.accept(frames.nextPayload());
        try {
            frames.send();
            ByteBuffer response = frames.receive();
            if (response == null) {
                throw new EOFException("The server closed the connection");
            }
            return response;
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
