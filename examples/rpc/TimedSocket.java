package rpc;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** A socket whose reads and writes end by a deadline, so that a peer cannot hold it by sending a byte at a time. */
final class TimedSocket implements Closeable {
    private final SocketChannel channel;
    private final Selector selector;
    private final SelectionKey registration;
    private final long timeoutNanos;
    private long deadline;

    /** The caller closes the channel if this throws. */
    TimedSocket(SocketChannel channel, Duration timeout) throws IOException {
        this.channel = channel;
        this.timeoutNanos = timeout.toNanos();
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        this.selector = Selector.open();
        this.registration = channel.register(selector, 0);
        restartClock();
    }

    void restartClock() {
        deadline = System.nanoTime() + timeoutNanos;
    }

    /** Fills the buffer. Returns false if the peer closed the connection while the buffer was still empty. */
    boolean readOrEnd(ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            int count = channel.read(buffer);
            if (count < 0) {
                if (buffer.position() == 0) {
                    return false;
                }
                throw new EOFException("The frame was cut short");
            }
            if (count == 0) {
                await(SelectionKey.OP_READ);
            }
        }
        return true;
    }

    void read(ByteBuffer buffer) throws IOException {
        if (!readOrEnd(buffer)) {
            throw new EOFException("The peer closed the connection");
        }
    }

    void write(ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.write(buffer) == 0) {
                await(SelectionKey.OP_WRITE);
            }
        }
    }

    private void await(int operation) throws IOException {
        long millis = (deadline - System.nanoTime()) / 1_000_000;
        if (millis <= 0) {
            throw new SocketTimeoutException("The peer was too slow");
        }
        registration.interestOps(operation);
        selector.select(ready -> {}, millis);
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
        }
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            selector.close();
        }
    }
}
