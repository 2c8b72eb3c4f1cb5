package dev.siphash.redis;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;

/** A verifier over a store, and the requests that it is sent. */
record Server(RequestAuth auth) {
    static final String KEY = "siphash:replay";
    static final Duration MAX_AGE = Duration.ofMinutes(10);
    static final String ACCEPTED = "ACCEPTED";
    static final String REPLAYED = "REPLAYED";
    static final String UNAVAILABLE = "UNAVAILABLE";

    private static final KeyRing RING = KeyRing.random().forPurpose("orders");

    Server(ReplayStore store, InstantSource clock) {
        this(RequestAuth.builder(RING)
                .maxAge(MAX_AGE)
                .clock(clock)
                .replayStore(store)
                .build());
    }

    Server(ReplayStore store) {
        this(store, InstantSource.system());
    }

    /** Waits long enough that a busy machine cannot pass for a stalled Redis. */
    static RedisReplayStore patientStore(Object client) {
        return new RedisReplayStore(Clients.evalOf(client), KEY, 60);
    }

    static InstantSource ahead(Duration lead) {
        return Clock.offset(Clock.systemUTC(), lead);
    }

    static String request() {
        return request(InstantSource.system());
    }

    static String request(InstantSource clock) {
        return RequestAuth.builder(RING)
                .clock(clock)
                .build()
                .sign("GET /", new byte[0])
                .header();
    }

    String answer(String request) {
        try {
            auth.verify(request, "GET /", new byte[0]);
            return ACCEPTED;
        } catch (RefusedException refusal) {
            return refusal.reason().name();
        }
    }
}
