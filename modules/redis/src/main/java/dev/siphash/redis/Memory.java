package dev.siphash.redis;

import static java.lang.Math.max;
import static java.lang.Math.min;

import java.time.Instant;
import java.util.Optional;

/**
 * What one server has learnt from the markers in Redis's replies, which may come in any order.
 *
 * <p>An epoch is dated by when its first reply arrived, and not by when that call was made: a client may hold a call
 * while Redis is down, and other servers accept requests meanwhile. The moment is kept as a {@link System#nanoTime}
 * until a request brings the server's clock, which need not be the system's.
 */
final class Memory {
    /** Dates are whole milliseconds. Two are lost in rounding, and the third puts an epoch after its loss. */
    private static final int SETTLING_MILLIS = 3;

    private long epoch;
    private long version;
    private long latest;
    private long forgotten;

    private long noticedNanos;
    private boolean followsLoss;
    private long sharedSince;

    /** By this server's clock, or 0 until it has been read in this epoch. */
    private long ownSince;

    private volatile Optional<Instant> remembersSince = Optional.empty();

    /** Takes in a reply's marker. True if it shows that ids which this server knew of may have been lost. */
    synchronized boolean learn(Marker reply) throws InterruptedException {
        boolean newEpoch = reply.epoch() != epoch;
        boolean lost = newEpoch && epoch != 0;
        if (newEpoch) {
            if (reply.version() < version) {
                throw new IllegalStateException("Redis answered, but has since lost its record of requests");
            }
            Thread.sleep(SETTLING_MILLIS);
            noticedNanos = System.nanoTime();
            epoch = reply.epoch();
            followsLoss = lost;
            forgotten = max(forgotten, latest);
            sharedSince = 0;
            ownSince = 0;
        }
        version = max(version, reply.version());
        latest = max(latest, reply.latest());
        forgotten = max(forgotten, reply.forgotten());
        sharedSince = max(sharedSince, reply.since());
        return lost;
    }

    /**
     * Dates the epoch, given that the server's clock showed {@code now} by {@code nanos}. A caller that was held up in
     * between gives too early a date, so after a loss the latest one stands.
     */
    synchronized void date(long now, long nanos) {
        long noticed = now + Math.floorDiv(noticedNanos - nanos, 1_000_000);
        if (epoch != 0 && (ownSince == 0 || (followsLoss && noticed > ownSince))) {
            ownSince = noticed;
            long since = sharedSince == 0 ? ownSince : min(sharedSince, ownSince);
            remembersSince = Optional.of(Instant.ofEpochMilli(since));
        }
    }

    synchronized Marker marker() {
        return new Marker(epoch, version, ownSince, latest, forgotten);
    }

    Optional<Instant> remembersSince() {
        return remembersSince;
    }
}
