package dev.siphash.bench;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RequestAuth;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.InstantSource;
import javax.crypto.Mac;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Signed requests with 43 bytes of body. A request is accepted only once, so those to verify are signed in batches
 * between invocations, off the clock.
 */
@Warmup(iterations = 12)
public class RequestBenchmark {
    static final int BATCH = 128;

    private static final long MAX_AGE_MILLIS = 30_000;
    private static final String TARGET = "POST /orders";
    private static final KeyRing RING = KeyRing.of(1, Inputs.bytes(32));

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

    /** Has the parameter only so that it takes turns with the others. */
    @State(Scope.Thread)
    public static class Hmac {
        @Param({"1000", "500000"})
        public int liveIds;

        final byte[] body = Inputs.bytes(43);
        Mac mac;

        @Setup
        public void setUp() throws GeneralSecurityException {
            mac = Inputs.keyed(Mac.getInstance("HmacSHA256"));
        }
    }

    @Benchmark
    @Label(value = "sign and verify", row = 1, versus = "twoHmacs")
    public Exchange signAndVerify(Traffic traffic) throws RefusedException {
        return traffic.server.verify(traffic.nextHeader(), TARGET, traffic.body);
    }

    @Benchmark
    @Label(value = "two bare HmacSHA256 calls", row = 2)
    public void twoHmacs(Hmac hmac, Blackhole sink) {
        sink.consume(hmac.mac.doFinal(hmac.body));
        sink.consume(hmac.mac.doFinal(hmac.body));
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    @Label(value = "accept a request", row = 3)
    public void accept(Headers traffic, Blackhole sink) throws RefusedException {
        for (String header : traffic.fresh) {
            sink.consume(traffic.server.verify(header, TARGET, traffic.body));
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    @Label(value = "refuse a forged request", row = 4, versus = "accept")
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
}
