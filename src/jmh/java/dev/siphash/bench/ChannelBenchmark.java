package dev.siphash.bench;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** A channel's frames, in direct buffers. */
@OperationsPerInvocation(ChannelBenchmark.BATCH)
public class ChannelBenchmark extends Timed {
    static final int BATCH = 128;

    /** Two ends, and a batch of frames on their way. */
    @State(Scope.Thread)
    public static class Link {
        /** The payload's length. */
        @Param("43")
        public int size;

        @Param("IN_ORDER")
        public Delivery delivery;

        final ByteBuffer[] frames = new ByteBuffer[BATCH];
        MacChannel receiver;
        private MacChannel sender;
        private ByteBuffer payload;

        @Setup
        public void connect() throws BadMessageException {
            payload = Inputs.direct(Inputs.bytes(size));
            Arrays.setAll(frames, i -> ByteBuffer.allocateDirect(size + MacChannel.OVERHEAD));
            sender = MacChannel.client(RequestBenchmark.RING, delivery);
            receiver = MacChannel.server(RequestBenchmark.RING, delivery);
            sender.start(receiver.greeting());
            receiver.start(sender.greeting());
        }

        ByteBuffer[] seal() {
            for (ByteBuffer frame : frames) {
                sender.seal(payload, frame.clear());
            }
            return frames;
        }
    }

    /** A frame opens only once, so fresh ones are sealed between invocations, off the clock. */
    @State(Scope.Thread)
    public static class FreshFrames extends Link {
        @Setup(Level.Invocation)
        public void renew() {
            seal();
        }
    }

    @Benchmark
    public ByteBuffer[] seal(Link link) {
        return link.seal();
    }

    @Benchmark
    public void open(FreshFrames link, Blackhole sink) throws BadMessageException {
        for (ByteBuffer frame : link.frames) {
            sink.consume(link.receiver.open(frame.clear()).remaining());
        }
    }
}
