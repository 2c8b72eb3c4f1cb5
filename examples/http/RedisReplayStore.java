package http;

import dev.siphash.auth.ReplayStore;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;

/** A store that servers share. If Redis is down or full, Jedis throws, and the request is refused as unavailable. */
public final class RedisReplayStore implements ReplayStore {
    private final UnifiedJedis redis;
    private final Duration margin;

    /** The margin is the most that the servers' clocks can differ, or that one of them or Redis's can jump. */
    public RedisReplayStore(UnifiedJedis redis, Duration margin) {
        this.redis = redis;
        this.margin = margin;
    }

    @Override
    public boolean firstUse(byte[] id, Instant now, Instant until) {
        long millis = Duration.between(now, until).plus(margin).toMillis();
        String key = "replay:" + HexFormat.of().formatHex(id);
        return "OK".equals(redis.set(key, "", SetParams.setParams().nx().px(millis)));
    }
}
