package dev.siphash.redis;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * What runs in Redis, with its arguments and its reply.
 *
 * <p>The store is one sorted set: ids, each scored by when it expires, and last a {@link Marker}. Redis flushes, evicts
 * and moves a key whole, so no id can go while the marker stays. What remains is that Redis may go back to an older
 * copy of the set. That takes a restart or a change of primary, and Redis then names itself anew: {@code run_id} tells
 * processes apart, and {@code master_replid} the times that one process was primary.
 *
 * <p>Nothing expires by Redis's clock. Callers drop ids by their own clocks, and the marker says how far they got.
 */
final class Script {
    /** Sent whole each time, so that a request takes one round trip even to a Redis that has never seen it. */
    static final String TEXT = """
            local key, id, attempt, now, expiry = KEYS[1], ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])
            local function info(section, field)
              return assert(redis.call('INFO', section):match(field .. ':(%w+)'), 'INFO has no ' .. field)
            end
            local function parse(text)
              local words = {}
              for word in text:gmatch('%S+') do words[#words + 1] = tonumber(word) end
              return words[1], words[2], words[3], words[4], words[5]
            end
            local history = info('server', 'run_id') .. info('replication', 'master_replid')
            local evictions = info('stats', 'evicted_keys')
            local stored = redis.call('ZRANGEBYSCORE', key, 'inf', 'inf')[1]
            local numbers, storedHistory = (stored or '0 0 0 0 0/'):match('(.*)/(.*)')
            local epoch, version, since, latest, forgotten = parse(numbers)
            local seenEpoch, seenVersion, seenSince, seenLatest, seenForgotten = parse(ARGV[5])

            if storedHistory ~= history or version < seenVersion then
              local time = redis.call('TIME')
              epoch = math.max(time[1] * 1e6 + time[2], version + 1, seenVersion + 1)
              version, since, forgotten = epoch, 0, math.max(forgotten, latest)
            end
            forgotten = math.max(forgotten, seenForgotten)
            if seenEpoch ~= epoch then
              forgotten = math.max(forgotten, seenLatest)
            elseif since == 0 then
              since = seenSince
            end

            -- Removal comes first, since a full Redis refuses a script whose first write adds.
            local expired = redis.call('ZRANGEBYSCORE', key, '-inf', now, 'WITHSCORES', 'LIMIT', 0, 64)
            if #expired > 0 then
              redis.call('ZREMRANGEBYRANK', key, 0, #expired / 2 - 1)
              forgotten = math.max(forgotten, tonumber(expired[#expired]))
            end
            if id ~= '' and not redis.call('ZSCORE', key, id) then
              redis.call('ZADD', key, expiry, id, expiry, attempt)
              version = version + 1
              -- An id that is kept for ever must not, once lost, make the store refuse for ever.
              if expiry < 2 ^ 53 then latest = math.max(latest, expiry) end
            end
            local first = redis.call('ZSCORE', key, attempt) and 'first' or 'again'

            numbers = string.format('%.0f %.0f %.0f %.0f %.0f', epoch, version, since, latest, forgotten)
            local marker = numbers .. '/' .. history
            if marker ~= stored then
              redis.call('ZADD', key, 'inf', marker)
              if stored then redis.call('ZREM', key, stored) end
            end
            return first .. '/' .. evictions .. '/' .. numbers
            """;

    /** The script's numbers are doubles, which are exact up to here: some 285,000 years from 1970. */
    private static final Instant FOR_EVER = Instant.ofEpochMilli(1L << 53);

    private Script() {}

    /** A time as the script takes it, even {@link Instant#MAX}. */
    static long millis(Instant time) {
        return (time.isAfter(FOR_EVER) ? FOR_EVER : time).toEpochMilli();
    }

    /** With an empty id, the script only makes or reads the marker. */
    static List<String> arguments(String id, long now, long until, Marker seen) {
        // Stored beside the id. If a client sends the script twice, the second run knows the id for its own.
        String attempt = UUID.randomUUID().toString();
        return List.of(id, attempt, Long.toString(now), Long.toString(until), seen.text());
    }

    record Reply(boolean firstUse, long evictions, Marker marker) {
        static Reply parse(String text) {
            String[] parts = text.split("/", -1);
            return new Reply(parts[0].equals("first"), Long.parseLong(parts[1]), Marker.parse(parts[2]));
        }
    }
}
