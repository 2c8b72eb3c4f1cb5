package dev.siphash.redis;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MINUTES;

/** Tells the operator what is wrong with Redis, without filling the log while it stays wrong. */
final class Warnings {
    private static final System.Logger LOG = System.getLogger(RedisReplayStore.class.getName());
    private static final long QUIET_NANOS = MINUTES.toNanos(1);

    private final String key;
    private long quietUntil = System.nanoTime();
    private long fewestEvictions = Long.MAX_VALUE;
    private boolean toldOfEvictions;

    Warnings(String key) {
        this.key = key;
    }

    void unreachable(RuntimeException failure) {
        LOG.log(WARNING, "Requests are refused until Redis can record them in " + key, failure);
    }

    synchronized void lost() {
        long now = System.nanoTime();
        if (now - quietUntil >= 0) {
            quietUntil = now + QUIET_NANOS;
            LOG.log(
                    WARNING,
                    "Redis may have lost requests from " + key + " by a restart, failover, flush, move or eviction."
                            + " Those signed before now are refused.");
        }
    }

    /** The count is Redis's, which may have been reset, or have grown long ago. */
    synchronized void evictions(long count) {
        if (count > fewestEvictions && !toldOfEvictions) {
            toldOfEvictions = true;
            LOG.log(
                    WARNING,
                    "Redis is evicting keys. Each time that it evicts " + key + ", honest requests are refused."
                            + " Give it more memory, and set maxmemory-policy to noeviction.");
        }
        fewestEvictions = Math.min(fewestEvictions, count);
    }
}
