package dev.siphash.grpc;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;

/** Copies HTTP/2 to and from a local port. On request, it tells the client that a call was never taken. */
final class Refuser implements AutoCloseable {
    /** The two ways to say so, in RFC 9113. */
    enum Claim {
        REFUSED_STREAM,
        GOAWAY;

        byte[] frame(int stream) {
            // A frame is its length in three bytes, its type, flags, stream and payload.
            ByteBuffer frame = this == REFUSED_STREAM
                    ? ByteBuffer.allocate(13)
                            .putInt(4 << 8 | 3)
                            .put((byte) 0)
                            .putInt(stream)
                            .putInt(7)
                    : ByteBuffer.allocate(17).putInt(8 << 8 | 7); // The last stream taken is 0, with no error.
            return frame.array();
        }
    }

    private static final int HEADERS = 1;

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicReference<Claim> next = new AtomicReference<>();

    Refuser(int serverPort) throws IOException {
        threads.submit((Callable<?>) () -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(listener.getInetAddress(), serverPort);
                sockets.addAll(List.of(client, server));
                threads.submit(() -> client.getInputStream().transferTo(server.getOutputStream()));
                threads.submit(
                        () -> copyFrames(new DataInputStream(server.getInputStream()), client.getOutputStream()));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Makes the claim of the next call that the server starts to answer. */
    void claimOfNext(Claim claim) {
        next.set(claim);
    }

    private Void copyFrames(DataInputStream server, OutputStream client) throws IOException {
        byte[] head = new byte[9];
        while (true) {
            server.readFully(head);
            Claim claim = head[3] == HEADERS ? next.getAndSet(null) : null;
            if (claim != null) {
                client.write(claim.frame(ByteBuffer.wrap(head).getInt(5)));
            }
            byte[] payload = server.readNBytes(ByteBuffer.wrap(head).getInt() >>> 8);
            client.write(ByteBuffer.allocate(9 + payload.length)
                    .put(head)
                    .put(payload)
                    .array());
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }
}
