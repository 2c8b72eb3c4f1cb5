package dev.siphash.auth;

import static dev.siphash.auth.TagKeys.MAC_LENGTH;

import dev.siphash.auth.RefusedException.Reason;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Lets a genuine request pass once. The clock refuses it outside its lifetime, and the store inside; the care here is
 * for leaving no gap between the two. A request's id is its MAC, which covers its nonce, its date and all else.
 */
final class ReplayGuard {
    private final Lifetime maxAge;
    private final InstantSource clock;
    private final ReplayStore store;
    private final long builtAt;

    /** The latest time that a user's store has been told, by which it may have forgotten ids. */
    private final AtomicLong latestNow = new AtomicLong(Long.MIN_VALUE);

    ReplayGuard(Lifetime maxAge, InstantSource clock, ReplayStore store) {
        this.maxAge = maxAge;
        this.clock = clock;
        this.store = store;
        this.builtAt = clock.millis();
    }

    /** Null if the request with this header and date is accepted. Throws only if a user's store does. */
    @Nullable
    Reason admit(byte[] header, long date) throws RefusedException {
        long now = clock.millis();
        Reason untimely = maxAge.check(date, now);
        if (untimely != null) {
            return untimely;
        }
        int idOffset = header.length - MAC_LENGTH;
        long lastLive = date + maxAge.millis; // From the date, not from now: the sender's clock may be fast.
        if (store instanceof MemoryStore memory) {
            return date < builtAt ? Reason.EXPIRED : memory.add(header, idOffset, MAC_LENGTH, now, lastLive);
        }
        return askStore(Arrays.copyOfRange(header, idOffset, header.length), now, lastLive + 1);
    }

    private @Nullable Reason askStore(byte[] id, long now, long until) throws RefusedException {
        if (until <= latestNow.accumulateAndGet(now, Math::max)) {
            return Reason.EXPIRED;
        }
        try {
            if (!store.firstUse(id, Instant.ofEpochMilli(now), Instant.ofEpochMilli(until))) {
                return Reason.REPLAYED;
            }
        } catch (Exception failure) { // Other languages throw checked exceptions undeclared.
            throw new RefusedException(Reason.UNAVAILABLE, failure);
        }
        // If the request expired while the store was being asked, the store may just have forgotten its first use.
        return until <= Math.max(clock.millis(), latestNow.get()) ? Reason.EXPIRED : null;
    }
}
