package dev.siphash.redis;

import static dev.siphash.redis.Server.ACCEPTED;
import static dev.siphash.redis.Server.REPLAYED;
import static dev.siphash.redis.Server.UNAVAILABLE;
import static dev.siphash.redis.Server.request;
import static dev.siphash.testing.RedisServer.HOST;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.redis.RedisReplayStore.Eval;
import dev.siphash.testing.RedisServer;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import redis.clients.jedis.Jedis;

/** Gives each test a Redis of its own with default settings, and the store's log. */
@Timeout(180)
abstract class RedisFixture {
    private static final Logger LOGGER = Logger.getLogger(RedisReplayStore.class.getName());

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    final List<String> log = new CopyOnWriteArrayList<>();

    /** Where {@link #eval} sends scripts. */
    volatile RedisServer primary;

    @BeforeEach
    void startRedis() throws Exception {
        primary = closing(RedisServer.start());
        LOGGER.setFilter(entry -> !log.add(entry.getMessage()));
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    /** Connects anew each time, so that no refusal comes from a broken connection. */
    String eval(String script, String key, List<String> arguments) {
        try (Jedis jedis = new Jedis(HOST, primary.port(), 60_000)) {
            return (String) jedis.eval(script, List.of(key), arguments);
        }
    }

    Server server() {
        return server(InstantSource.system());
    }

    Server server(InstantSource clock) {
        return server(this::eval, clock);
    }

    static Server server(Eval eval, InstantSource clock) {
        return new Server(new RedisReplayStore(eval, Server.KEY, 60), clock);
    }

    /** A new request, which the server has accepted, and then refused. */
    static String accepted(Server server) {
        String request = request();
        assertEquals(ACCEPTED, server.answer(request));
        assertEquals(REPLAYED, server.answer(request));
        return request;
    }

    static void assertRefusesAndRecovers(Server server, String lost) {
        assertEquals(UNAVAILABLE, server.answer(lost));
        accepted(server);
    }

    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(10);
        }
    }

    long logged(String words) {
        return log.stream().filter(line -> line.contains(words)).count();
    }
}
