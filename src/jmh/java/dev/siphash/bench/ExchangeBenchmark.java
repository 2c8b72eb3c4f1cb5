package dev.siphash.bench;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.Exchange;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RequestAuth;
import java.security.GeneralSecurityException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** An exchange's frames beside a channel's, with 43 bytes of payload. Those to open are sealed off the clock. */
@Warmup(iterations = 12)
public class ExchangeBenchmark {
    static final int BATCH = 128;

    private static final String TARGET = "POST /orders";
    private static final KeyRing RING = KeyRing.of(1, Inputs.bytes(32));

    /** Both ends of an exchange and of a channel. */
    @State(Scope.Thread)
    public static class Ends {
        final byte[] body = Inputs.bytes(43);
        final MacChannel sender = MacChannel.client(RING, Delivery.IN_ORDER);
        final MacChannel receiver = MacChannel.server(RING, Delivery.IN_ORDER);
        Exchange call;
        Exchange served;

        @Setup
        public void connect() throws GeneralSecurityException {
            sender.start(receiver.greeting());
            receiver.start(sender.greeting());
            RequestAuth auth = RequestAuth.of(RING);
            call = auth.sign(TARGET, body);
            served = auth.verify(call.header(), TARGET, body);
        }
    }

    /** The exchange's next frames. */
    @State(Scope.Thread)
    public static class ExchangeFrames extends Ends {
        private final byte[][] fresh = new byte[BATCH][];

        @Setup(Level.Invocation)
        public void seal() {
            for (int i = 0; i < BATCH; i++) {
                fresh[i] = call.seal(body);
            }
        }
    }

    /** The channel's next frames. */
    @State(Scope.Thread)
    public static class ChannelFrames extends Ends {
        private final byte[][] fresh = new byte[BATCH][];

        @Setup(Level.Invocation)
        public void seal() {
            for (int i = 0; i < BATCH; i++) {
                fresh[i] = sender.seal(body);
            }
        }
    }

    @Benchmark
    @Label(value = "Exchange, seal", row = 1, versus = "channelSeal")
    public byte[] exchangeSeal(Ends ends) {
        return ends.call.seal(ends.body);
    }

    @Benchmark
    @Label(value = "MacChannel, seal", row = 2)
    public byte[] channelSeal(Ends ends) {
        return ends.sender.seal(ends.body);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    @Label(value = "Exchange, open", row = 3, versus = "channelOpen")
    public void exchangeOpen(ExchangeFrames ends, Blackhole sink) throws RefusedException {
        for (byte[] frame : ends.fresh) {
            sink.consume(ends.served.open(frame));
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    @Label(value = "MacChannel, open", row = 4)
    public void channelOpen(ChannelFrames ends, Blackhole sink) throws BadMessageException {
        for (byte[] frame : ends.fresh) {
            sink.consume(ends.receiver.open(frame));
        }
    }
}
