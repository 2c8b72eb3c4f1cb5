package dev.siphash.bench;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import dev.siphash.auth.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Signed requests and tokens, with 43 bytes of body. */
@Warmup(iterations = 10, time = 100, timeUnit = TimeUnit.MILLISECONDS)
public class RequestBenchmark extends Timed {
    static final KeyRing RING = KeyRing.of(1, Inputs.bytes(32)).forPurpose("orders");

    private static final int BATCH = 128;
    private static final String TARGET = "POST /orders";

    private final byte[] body = Inputs.bytes(43);
    private final RequestAuth client = RequestAuth.of(RING);
    private final Tokens tokens = Tokens.of(RING, Duration.ofDays(1));
    private String token;

    /** Pays for reading the system's clock, but runs at the pace that keeps a chosen number of ids live. */
    private static final class PacedClock implements InstantSource {
        private final long start = System.currentTimeMillis();
        double elapsed;
        long lastReading;

        @Override
        public long millis() {
            lastReading = System.currentTimeMillis();
            return start + (long) elapsed;
        }

        @Override
        public Instant instant() {
            return Instant.ofEpochMilli(millis());
        }
    }

    /**
     * A server under steady traffic, so that expiry is part of the cost. A request is accepted only once, so those to
     * verify are signed between invocations, off the clock.
     */
    @State(Scope.Thread)
    public static class Traffic {
        private static final Duration MAX_AGE = Duration.ofSeconds(30);

        /** How many ids the store holds. */
        @Param("30000")
        public int liveIds;

        private final byte[] body = Inputs.bytes(43);
        private final String[] headers = new String[BATCH];
        private PacedClock clock;
        private RequestAuth client;
        private RequestAuth server;

        @Setup
        public void reachSteadyState() throws RefusedException {
            ReplayStore store = ReplayStore.inMemory(Math.max(1_000_000, 2 * liveIds));
            clock = new PacedClock();
            client = RequestAuth.builder(RING).clock(clock).build();
            server = RequestAuth.builder(RING)
                    .clock(clock)
                    .maxAge(MAX_AGE)
                    .replayStore(store)
                    .build();
            for (int i = 0; i < liveIds; i++) {
                server.verify(nextHeader(), TARGET, body);
            }
        }

        @Setup(Level.Invocation)
        public void signBatch() {
            Arrays.setAll(headers, i -> nextHeader());
        }

        private String nextHeader() {
            clock.elapsed += (double) MAX_AGE.toMillis() / liveIds;
            return client.sign(TARGET, body).header();
        }
    }

    @Setup
    public void setUp() {
        token = issueToken();
    }

    @Benchmark
    public String sign() {
        return client.sign(TARGET, body).header();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void verify(Traffic traffic, Blackhole sink) throws RefusedException {
        for (String header : traffic.headers) {
            sink.consume(traffic.server.verify(header, TARGET, traffic.body));
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void refuseForgery(Traffic traffic, Blackhole sink) throws RefusedException {
        for (String header : traffic.headers) {
            try {
                traffic.server.verify(header, "POST /others", traffic.body);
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
    public String issueToken() {
        return tokens.issue(body);
    }

    @Benchmark
    public byte[] openToken() throws RefusedException {
        return tokens.open(token);
    }
}
