package rpc;

import dev.siphash.SipHashKey;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Answers authenticated calls. A bad frame ends its connection, with no reply, and no other. Each worker serves one
 * connection at a time from its own buffers, so memory is fixed; further clients wait their turn.
 */
public final class RpcServer implements Closeable {
    private static final long ACCEPT_RETRY_NANOS = 100_000_000;

    /** Called on many threads, and only with verified requests. The buffers are valid until it returns. */
    @FunctionalInterface
    public interface Handler {
        void handle(ByteBuffer request, ByteBuffer response);
    }

    /**
     * How to serve.
     *
     * @param keys the shared keys by id; to rotate, pass a concurrent map and change it while the server runs
     * @param workers how many connections are served at once
     * @param timeout for the handshake and for each frame, counting the wait for it
     * @param onFailure told why a connection was dropped
     */
    public record Settings(
            Map<Integer, SipHashKey> keys, int workers, Duration timeout, Consumer<Exception> onFailure) {}

    private final Settings settings;
    private final Handler handler;
    private final ExecutorService workers;
    private final ServerSocketChannel listener;

    public RpcServer(InetSocketAddress address, Settings settings, Handler handler) throws IOException {
        this.settings = settings;
        this.handler = handler;
        this.workers = new ThreadPoolExecutor(
                settings.workers(),
                settings.workers(),
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new ThreadPoolExecutor.DiscardPolicy());
        this.listener = ServerSocketChannel.open();
        try {
            listener.bind(address);
        } catch (IOException e) {
            close();
            throw e;
        }
        for (int i = 0; i < settings.workers(); i++) {
            Frames frames = new Frames();
            workers.execute(() -> work(frames));
        }
    }

    public InetSocketAddress address() throws IOException {
        return (InetSocketAddress) listener.getLocalAddress();
    }

    /** Serves one connection, and then queues itself again, even if the handler or onFailure threw an Error. */
    private void work(Frames frames) {
        try (SocketChannel channel = accept();
                TimedSocket socket = new TimedSocket(channel, settings.timeout())) {
            serve(socket, frames);
        } catch (IOException | RuntimeException e) {
            if (listener.isOpen()) {
                settings.onFailure().accept(e);
            }
        } finally {
            workers.execute(() -> work(frames));
        }
    }

    private SocketChannel accept() throws IOException {
        try {
            return listener.accept();
        } catch (IOException e) {
            LockSupport.parkNanos(ACCEPT_RETRY_NANOS); // Most likely out of file descriptors: do not spin.
            throw e;
        }
    }

    private void serve(TimedSocket socket, Frames frames) throws IOException {
        Handshake.Session session = Handshake.asServer(socket, settings.keys());
        Integer keyId = session.keyId();
        frames.attach(socket, session);
        for (ByteBuffer request = frames.receive(); request != null; request = frames.receive()) {
            if (settings.keys().get(keyId) != session.shared()) {
                throw new ProtocolException("The key has been retired");
            }
            handler.handle(request, frames.nextPayload());
            frames.send();
        }
    }

    /** Stops listening, and drops every connection. */
    @Override
    public void close() throws IOException {
        listener.close();
        workers.shutdownNow();
    }
}
