package dev.siphash.redis;

import static java.util.Objects.requireNonNull;

import dev.siphash.auth.ReplayStore;
import dev.siphash.redis.Script.Reply;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * A replay store that servers share through Redis, which needs no setting changed. A request takes one round trip, and
 * is refused as unavailable if Redis has not answered in two seconds.
 *
 * <p>The store notices when Redis may have lost ids, by a restart, failover, flush or eviction, and from then on {@link
 * #remembersSince} leaves out what went before. It cannot tell when two primaries serve at once, and each of those can
 * accept a request once. Nor can it refuse a lost request that was dated ahead of the clock, until a server that knew
 * of that request has called Redis again.
 *
 * <p>Make one as the server starts, and keep it. That calls Redis, so that an empty one serves the first request. If
 * the call fails, or takes ten seconds, the store logs it and carries on. A store is safe to share between threads. It
 * needs no closing, and never closes its client.
 */
public final class RedisReplayStore implements ReplayStore {
    private static final String DEFAULT_KEY = "siphash:replay";
    private static final int REQUEST_SECONDS = 2;
    private static final int START_SECONDS = 10; // A client's first call also loads it and connects.

    private final Eval redis;
    private final String key;
    private final int requestSeconds;
    private final Warnings warnings;
    private final Workers workers = new Workers();
    private final Memory memory = new Memory();

    /** Only tests choose how long a request waits. */
    RedisReplayStore(Eval redis, String key, int requestSeconds) {
        this.redis = requireNonNull(redis, "redis");
        this.key = requireNonNull(key, "key");
        this.requestSeconds = requestSeconds;
        this.warnings = new Warnings(key);
        try {
            workers.call(START_SECONDS, () -> run("", 0, 0));
        } catch (IllegalStateException failure) {
            warnings.unreachable(failure);
        }
    }

    /**
     * {@return a store in the key <code>siphash:replay</code>}
     *
     * @param client as for {@link #of(Object, String)}
     * @throws IllegalArgumentException if the client is of another kind
     */
    public static RedisReplayStore of(Object client) {
        return of(client, DEFAULT_KEY);
    }

    /**
     * {@return a store in the given key, through Jedis or Lettuce}
     *
     * @param client from Jedis, a {@code UnifiedJedis}, such as {@code RedisClient} or {@code RedisClusterClient}, or a
     *     {@code JedisPool}; from Lettuce, a connection to a server or a cluster, with any codec. It is an {@code
     *     Object} because a call to overloads would compile only with both libraries present
     * @param key the one key that the store uses; servers that share it have the same maximum age
     * @throws IllegalArgumentException if the client is of another kind
     */
    public static RedisReplayStore of(Object client, String key) {
        return over(Clients.evalOf(requireNonNull(client, "client")), key);
    }

    /**
     * {@return a store in the given key, through any client}
     *
     * @param redis runs a script
     * @param key as for {@link #of(Object, String)}
     */
    public static RedisReplayStore over(Eval redis, String key) {
        return new RedisReplayStore(redis, key, REQUEST_SECONDS);
    }

    /**
     * {@inheritDoc}
     *
     * @throws IllegalStateException if Redis fails or is late, or may have forgotten this id
     */
    @Override
    public boolean firstUse(byte[] id, Instant now, Instant until) {
        long nanos = System.nanoTime();
        long nowMillis = now.toEpochMilli();
        long untilMillis = Script.millis(until);
        String name = HexFormat.of().formatHex(id);
        memory.date(nowMillis, nanos);
        boolean first = workers.call(requestSeconds, () -> run(name, nowMillis, untilMillis));
        memory.date(nowMillis, nanos);
        if (first && untilMillis <= memory.marker().forgotten()) {
            throw new IllegalStateException("Redis may have forgotten this request");
        }
        return first;
    }

    /** {@return a time since which Redis had lost no id when it last answered, or empty before the first request} */
    @Override
    public Optional<Instant> remembersSince() {
        return memory.remembersSince();
    }

    private boolean run(String id, long now, long until) throws Exception {
        Reply reply = Reply.parse(redis.eval(Script.TEXT, key, Script.arguments(id, now, until, memory.marker())));
        if (memory.learn(reply.marker())) {
            warnings.lost();
        }
        warnings.evictions(reply.evictions());
        return reply.firstUse();
    }

    /** One client's way to run a script. It is called from the store's own threads, up to 32 at once, and may block. */
    @FunctionalInterface
    public interface Eval {
        /**
         * Sends {@code EVAL script 1 key arguments...} to the primary that holds the key. It may do so more than once.
         *
         * @param script Lua source, the same each time
         * @param key the store's key
         * @param arguments ASCII text
         * @return Redis's reply, which is one string
         * @throws Exception if there is no reply, or it is an error
         */
        String eval(String script, String key, List<String> arguments) throws Exception;
    }
}
