package rpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Authenticated messages on a socket, for either end. Each greeting and frame follows its length in four bytes. */
final class Connection {
    static final int MAX_PAYLOAD = 64 * 1024;

    private final Socket socket;
    private final Supplier<KeyRing> rings;
    private final Duration timeout;
    private final MacChannel channel;
    private KeyRing ring;

    /** Exchanges greetings. The caller closes the socket. */
    Connection(Socket socket, boolean isClient, Supplier<KeyRing> rings, Duration timeout)
            throws IOException, BadMessageException {
        this.socket = socket;
        this.rings = rings;
        this.timeout = timeout;
        ring = rings.get();
        channel = isClient ? MacChannel.client(ring, Delivery.IN_ORDER) : MacChannel.server(ring, Delivery.IN_ORDER);
        socket.setTcpNoDelay(true);
        write(channel.greeting());
        byte[] greeting = read();
        if (greeting == null) {
            throw new EOFException("The peer closed the connection");
        }
        upToDate().start(greeting);
    }

    void send(byte[] payload) throws IOException {
        if (payload.length > MAX_PAYLOAD) {
            throw new IllegalArgumentException("The payload has more than " + MAX_PAYLOAD + " bytes");
        }
        write(upToDate().seal(payload));
    }

    /** The next payload, or null if the peer closed the connection between frames. */
    byte[] receive() throws IOException, BadMessageException {
        byte[] frame = read(); // Before the ring is looked at, as it may change during the wait.
        return frame == null ? null : upToDate().open(frame);
    }

    private MacChannel upToDate() {
        KeyRing latest = rings.get();
        if (latest != ring) {
            channel.rekey(latest);
            ring = latest;
        }
        return channel;
    }

    private void write(byte[] message) throws IOException {
        ByteBuffer framed = ByteBuffer.allocate(Integer.BYTES + message.length)
                .putInt(message.length)
                .put(message);
        inTime(() -> {
            socket.getOutputStream().write(framed.array());
            return message;
        });
    }

    private byte[] read() throws IOException {
        return inTime(() -> {
            byte[] prefix = socket.getInputStream().readNBytes(Integer.BYTES);
            if (prefix.length == 0) {
                return null;
            }
            int length = ByteBuffer.wrap(whole(prefix, Integer.BYTES)).getInt();
            if (length < 0 || length > MAX_PAYLOAD + MacChannel.OVERHEAD) { // The length is not authenticated.
                throw new ProtocolException("The frame is too long");
            }
            return whole(socket.getInputStream().readNBytes(length), length);
        });
    }

    private static byte[] whole(byte[] bytes, int length) throws EOFException {
        if (bytes.length < length) {
            throw new EOFException("The frame was cut short");
        }
        return bytes;
    }

    private interface Transfer {
        byte[] run() throws IOException;
    }

    /** Closes the socket at a deadline. Its own timeout would not stop a peer that sends a byte at a time. */
    private byte[] inTime(Transfer transfer) throws IOException {
        CompletableFuture<Void> finished = new CompletableFuture<Void>().orTimeout(timeout.toMillis(), MILLISECONDS);
        finished.exceptionally(late -> {
            try {
                socket.close();
                return null;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        try {
            return transfer.run();
        } catch (IOException e) {
            throw finished.isDone() ? new SocketTimeoutException("The peer was too slow") : e;
        } finally {
            finished.complete(null);
        }
    }
}
