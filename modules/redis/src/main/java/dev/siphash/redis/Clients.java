package dev.siphash.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.siphash.redis.RedisReplayStore.Eval;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ValueOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.util.Pool;

/** Calls each known client. A library's types stay in classes that are loaded only if it is the one in use. */
final class Clients {
    private Clients() {}

    static Eval evalOf(Object client) {
        if (isA("redis.clients.jedis.UnifiedJedis", client)) {
            return new JedisClient(client);
        }
        if (isA("redis.clients.jedis.util.Pool", client)) {
            return new JedisPool(client);
        }
        if (isA("io.lettuce.core.api.StatefulConnection", client)) {
            return new LettuceConnection(client);
        }
        throw new IllegalArgumentException("cannot use a " + client.getClass().getName()
                + ": give a UnifiedJedis, a JedisPool, or what a Lettuce client's connect() returns;"
                + " for any other client, use RedisReplayStore.over");
    }

    private static boolean isA(String type, Object client) {
        try {
            return Class.forName(type, false, Clients.class.getClassLoader()).isInstance(client);
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    private record JedisClient(Object client) implements Eval {
        @Override
        public String eval(String script, String key, List<String> arguments) {
            return (String) ((UnifiedJedis) client).eval(script, List.of(key), arguments);
        }
    }

    private record JedisPool(Object pool) implements Eval {
        @Override
        public String eval(String script, String key, List<String> arguments) {
            try (Jedis jedis = (Jedis) ((Pool<?>) pool).getResource()) {
                return (String) jedis.eval(script, List.of(key), arguments);
            }
        }
    }

    private record LettuceConnection(Object client) implements Eval {
        @Override
        public String eval(String script, String key, List<String> arguments) {
            @SuppressWarnings("unchecked") // The command brings its own codec, so the connection's does not matter.
            StatefulConnection<String, String> connection = (StatefulConnection<String, String>) client;
            if (!connection.isOpen()) { // Lettuce would keep every command until Redis is back.
                throw new IllegalStateException("Lettuce is not connected");
            }
            CommandArgs<String, String> words = new CommandArgs<>(StringCodec.UTF8)
                    .add(script)
                    .add(1)
                    .addKey(key)
                    .addValues(arguments);
            AsyncCommand<String, String, String> command =
                    new AsyncCommand<>(new Command<>(CommandType.EVAL, new ValueOutput<>(StringCodec.UTF8), words));
            connection.dispatch(command);
            return LettuceFutures.awaitOrCancel(command, connection.getTimeout().toNanos(), NANOSECONDS);
        }
    }
}
