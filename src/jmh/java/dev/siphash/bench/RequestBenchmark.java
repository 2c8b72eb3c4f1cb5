package dev.siphash.bench;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.Exchange;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.InstantSource;
import javax.crypto.Mac;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Signed requests with 43 bytes of body, an exchange's frames beside a channel's, and the store in memory. What can be
 * accepted only once is made in batches between invocations, off the clock.
 */
public class RequestBenchmark {
    static final int BATCH = 128;

    private static final long MAX_AGE_MILLIS = 30_000;
    private static final String TARGET = "POST /orders";
    private static final KeyRing RING = KeyRing.of(1, Inputs.bytes(32));
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** Pays for reading the system's clock, but runs at the pace that keeps a chosen number of ids live. */
    private static final class PacedClock implements InstantSource {
        private final long start = System.currentTimeMillis();
        private long now = start;
        long lastReading;

        @Override
        public long millis() {
            lastReading = System.currentTimeMillis();
            return now;
        }

        @Override
        public Instant instant() {
            return Instant.ofEpochMilli(millis());
        }
    }

    /** A client and a server with the default store, under steady traffic, so that expiry is part of the cost. */
    @State(Scope.Thread)
    public static class Traffic {
        @Param({"1000", "500000"})
        public int liveIds;

        final byte[] body = Inputs.bytes(43);
        private final PacedClock clock = new PacedClock();
        private final RequestAuth client =
                RequestAuth.builder(RING).clock(clock).build();
        final RequestAuth server = RequestAuth.builder(RING).clock(clock).build();
        private double millisPerRequest;
        private double elapsed;

        @Setup
        public void reachSteadyState() throws RefusedException {
            millisPerRequest = (double) MAX_AGE_MILLIS / liveIds;
            for (int i = 0; i < 2 * liveIds; i++) {
                server.verify(nextHeader(), TARGET, body);
            }
        }

        String nextHeader() {
            elapsed += millisPerRequest;
            clock.now = clock.start + (long) elapsed;
            return client.sign(TARGET, body).header();
        }
    }

    /** Requests that have been signed, and not yet verified. */
    @State(Scope.Thread)
    public static class Headers extends Traffic {
        private final String[] fresh = new String[BATCH];
        private final byte[] changedBody = Inputs.bytes(43);

        @Setup
        public void changeBody() {
            changedBody[0] ^= 1;
        }

        @Setup(Level.Invocation)
        public void sign() {
            for (int i = 0; i < BATCH; i++) {
                fresh[i] = nextHeader();
            }
        }
    }

    /** Both ends of an exchange and of a channel. */
    @State(Scope.Thread)
    public static class Ends {
        final byte[] body = Inputs.bytes(43);
        final MacChannel sender = MacChannel.client(RING, Delivery.IN_ORDER);
        final MacChannel receiver = MacChannel.server(RING, Delivery.IN_ORDER);
        Exchange call;
        Exchange served;
        private Mac hmac;

        @Setup
        public void connect() throws GeneralSecurityException {
            sender.start(receiver.greeting());
            receiver.start(sender.greeting());
            RequestAuth auth = RequestAuth.of(RING);
            call = auth.sign(TARGET, body);
            served = auth.verify(call.header(), TARGET, body);
            hmac = Inputs.keyed(Mac.getInstance("HmacSHA256"));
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

    /** What {@link #store} finds. JMH adds these up over iterations and forks, so divide by {@code runs}. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class StoreFigures {
        public long runs;
        public double bytesPerLiveId;
        public long idleBytes;
        public double worstPauseMicros;
    }

    @Benchmark
    @Label(value = "sign and verify", versus = "twoHmacs")
    public Exchange signAndVerify(Traffic traffic) throws RefusedException {
        return traffic.server.verify(traffic.nextHeader(), TARGET, traffic.body);
    }

    @Benchmark
    @Label("two bare HmacSHA256 calls")
    public void twoHmacs(Ends ends, Blackhole sink) {
        sink.consume(ends.hmac.doFinal(ends.body));
        sink.consume(ends.hmac.doFinal(ends.body));
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    @Label("accept a request")
    public void accept(Headers traffic, Blackhole sink) throws RefusedException {
        for (String header : traffic.fresh) {
            sink.consume(traffic.server.verify(header, TARGET, traffic.body));
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    @Label(value = "refuse a forged request", versus = "accept")
    public void refuse(Headers traffic, Blackhole sink) throws RefusedException {
        for (String header : traffic.fresh) {
            try {
                traffic.server.verify(header, TARGET, traffic.changedBody);
                throw new IllegalStateException("A forgery was accepted");
            } catch (RefusedException refusal) {
                if (refusal.reason() != RefusedException.Reason.WRONG_TAG) {
                    throw refusal;
                }
                sink.consume(refusal);
            }
        }
    }

    @Benchmark
    @Label(value = "Exchange, seal", versus = "channelSeal")
    public byte[] exchangeSeal(Ends ends) {
        return ends.call.seal(ends.body);
    }

    @Benchmark
    @Label("MacChannel, seal")
    public byte[] channelSeal(Ends ends) {
        return ends.sender.seal(ends.body);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    @Label(value = "Exchange, open", versus = "channelOpen")
    public void exchangeOpen(ExchangeFrames ends, Blackhole sink) throws RefusedException {
        for (byte[] frame : ends.fresh) {
            sink.consume(ends.served.open(frame));
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    @Label("MacChannel, open")
    public void channelOpen(ChannelFrames ends, Blackhole sink) throws BadMessageException {
        for (byte[] frame : ends.fresh) {
            sink.consume(ends.receiver.open(frame));
        }
    }

    /**
     * Runs the default store for two lifetimes with 900,000 ids live, and then lets them all expire. Its own time means
     * nothing. A pause is in the thread's CPU time, which leaves out the collector and other processes.
     */
    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @Warmup(iterations = 1)
    @Measurement(iterations = 1)
    @Label("the store in memory")
    public void store(StoreFigures figures) {
        int perMillisecond = 30;
        long heapBefore = usedHeap();
        ReplayStore store = ReplayStore.inMemory(1_000_000);
        long worstNanos = 0;
        long requests = 2 * MAX_AGE_MILLIS * perMillisecond;
        for (long id = 0; id < requests; id++) {
            worstNanos = Math.max(worstNanos, nanosToAdd(store, id, id / perMillisecond));
        }
        figures.bytesPerLiveId = (double) (usedHeap() - heapBefore) / (MAX_AGE_MILLIS * perMillisecond);
        worstNanos = Math.max(worstNanos, nanosToAdd(store, requests, 4 * MAX_AGE_MILLIS));
        figures.idleBytes = usedHeap() - heapBefore;
        figures.worstPauseMicros = worstNanos / 1e3;
        figures.runs = 1;
        Reference.reachabilityFence(store);
    }

    private static long nanosToAdd(ReplayStore store, long id, long millis) {

        byte[] bytes = ByteBuffer.allocate(16).putLong(id).array();
        Instant now = Instant.ofEpochMilli(millis);
        Instant until = now.plusMillis(MAX_AGE_MILLIS);
        long start = THREADS.getCurrentThreadCpuTime();
        if (!store.firstUse(bytes, now, until)) {
            throw new IllegalStateException("A new id was refused");
        }
        return THREADS.getCurrentThreadCpuTime() - start;
    }

    private static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
