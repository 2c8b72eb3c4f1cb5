package rpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.siphash.auth.KeyRing;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Answers authenticated calls. A bad frame ends its connection, with no reply, and no other. */
public final class RpcServer implements Closeable {
    /**
     * How to serve.
     *
     * @param rings gives the same ring until the secrets are reloaded or rotated
     * @param workers how many connections are served at once; further clients wait their turn
     * @param timeout for each message, counting the wait for it
     * @param onFailure told why a connection was dropped; it must not throw
     */
    public record Settings(Supplier<KeyRing> rings, int workers, Duration timeout, Consumer<Throwable> onFailure) {}

    private final ScheduledExecutorService workers;
    private final ServerSocketChannel listener;

    /** The handler is called on many threads, and only with verified requests. */
    public RpcServer(InetSocketAddress address, Settings settings, UnaryOperator<byte[]> handler) throws IOException {
        workers = Executors.newScheduledThreadPool(settings.workers());
        listener = ServerSocketChannel.open();
        try {
            listener.bind(address);
        } catch (IOException e) {
            close();
            throw e;
        }
        for (int i = 0; i < settings.workers(); i++) {
            // The pause keeps a worker from spinning while accept fails for want of file descriptors.
            workers.scheduleWithFixedDelay(() -> serveOne(settings, handler), 0, 1, MILLISECONDS);
        }
    }

    public InetSocketAddress address() throws IOException {
        return (InetSocketAddress) listener.getLocalAddress();
    }

    private void serveOne(Settings settings, UnaryOperator<byte[]> handler) {
        try (SocketChannel client = listener.accept()) {
            Connection connection = new Connection(client.socket(), false, settings.rings(), settings.timeout());
            for (byte[] request = connection.receive(); request != null; request = connection.receive()) {
                connection.send(handler.apply(request));
            }
        } catch (Throwable failure) { // Whatever escaped would end this worker.
            if (listener.isOpen()) {
                settings.onFailure().accept(failure);
            }
        }
    }

    /** Stops listening, and drops every connection. */
    @Override
    public void close() throws IOException {
        listener.close();
        workers.shutdownNow();
    }
}
