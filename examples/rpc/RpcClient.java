package rpc;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.function.Supplier;

/** Makes authenticated calls, one at a time, on one connection. Payloads are not encrypted. */
public final class RpcClient implements Closeable {
    private final Socket socket = new Socket();
    private final Connection connection;

    /** To rotate, let {@code rings} give a new ring. The timeout applies to connecting and to each message. */
    public RpcClient(InetSocketAddress server, Supplier<KeyRing> rings, Duration timeout)
            throws IOException, BadMessageException {
        try {
            socket.connect(server, Math.toIntExact(timeout.toMillis()));
            connection = new Connection(socket, true, rings, timeout);
        } catch (IOException | BadMessageException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Sends up to 64 KiB, and returns the verified response. After a checked exception the client is closed. */
    public byte[] call(byte[] request) throws IOException, BadMessageException {
        try {
            connection.send(request);
            byte[] response = connection.receive();
            if (response == null) {
                throw new EOFException("The server closed the connection");
            }
            return response;
        } catch (IOException | BadMessageException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
