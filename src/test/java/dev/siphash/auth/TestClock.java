package dev.siphash.auth;

import java.time.Instant;
import java.time.InstantSource;

/** A clock that moves only when it is told to. */
final class TestClock implements InstantSource {
    static final long START = 1_800_000_000_000L;

    volatile long millis = START;

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(millis);
    }
}
