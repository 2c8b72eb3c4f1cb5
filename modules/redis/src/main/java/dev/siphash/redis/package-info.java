/** A replay store that servers share through Redis. Start at {@link dev.siphash.redis.RedisReplayStore}. */
@NullMarked
package dev.siphash.redis;

import org.jspecify.annotations.NullMarked;
