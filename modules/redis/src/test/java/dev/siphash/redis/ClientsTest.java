package dev.siphash.redis;

import static dev.siphash.redis.Server.ACCEPTED;
import static dev.siphash.redis.Server.KEY;
import static dev.siphash.redis.Server.REPLAYED;
import static dev.siphash.redis.Server.UNAVAILABLE;
import static dev.siphash.redis.Server.patientStore;
import static dev.siphash.redis.Server.request;
import static dev.siphash.testing.RedisServer.HOST;
import static java.util.Collections.frequency;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lettuce.core.RedisClient;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/** Real clients with their default settings, and what any client may do. */
class ClientsTest extends RedisFixture {
    enum Client {
        JEDIS,
        JEDIS_POOL,
        LETTUCE
    }

    @SuppressWarnings("deprecation")
    private Object connect(Client client) {
        return switch (client) {
            case JEDIS -> closing(redis.clients.jedis.RedisClient.create(HOST, primary.port()));
            case JEDIS_POOL -> closing(new redis.clients.jedis.JedisPool(HOST, primary.port()));
            case LETTUCE ->
                closing(RedisClient.create("redis://" + HOST + ":" + primary.port()))
                        .connect(ByteArrayCodec.INSTANCE);
        };
    }

    @ParameterizedTest
    @EnumSource
    void ofManyCopiesAtOnceOneIsAccepted(Client client) throws Exception {
        Server server = new Server(patientStore(connect(client)));
        String request = request();
        List<String> answers = atOnce(50, () -> server.answer(request));
        assertEquals(1, frequency(answers, ACCEPTED));
        assertEquals(49, frequency(answers, REPLAYED));
    }

    @ParameterizedTest
    @EnumSource
    void aClientComesBackAfterARestart(Client client) throws Exception {
        Server server = new Server(patientStore(connect(client)));
        String lost = accepted(server);
        primary.kill();
        Server impatient = new Server(RedisReplayStore.over(this::eval, KEY));
        assertEquals(UNAVAILABLE, impatient.answer(request()));
        assertEquals(1, logged("until Redis can record them"));
        primary.restart();
        await(() -> server.answer(request()).equals(ACCEPTED));
        assertEquals(UNAVAILABLE, server.answer(lost));
        await(() -> impatient.answer(request()).equals(ACCEPTED));
    }

    /** More callers than threads, so that some must be ended by the store's limit and not by the client's. */
    @ParameterizedTest
    @EnumSource(names = {"JEDIS", "LETTUCE"})
    void aStalledRedisHoldsNoRequestPastTheLimit(Client client) throws Exception {
        RedisReplayStore store = RedisReplayStore.of(connect(client));
        primary.call("CLIENT", "PAUSE", "600000");
        List<String> failures = atOnce(100, () -> failure(store));
        assertTrue(failures.contains("Redis did not answer within 2 seconds"), failures.get(0));
        primary.kill();
    }

    @Test
    void aWorkerDoesNotKeepTheJvmAlive() {
        assertTrue(new Workers().call(30, () -> Thread.currentThread().isDaemon()));
    }

    @Test
    void nothingIsQueuedInLettuceWhileRedisIsDown() throws Exception {
        RedisReplayStore store = RedisReplayStore.of(connect(Client.LETTUCE));
        primary.kill();
        await(() -> failure(store).contains("Lettuce is not connected"));
    }

    @Test
    void aClientThatNeverReturnsTakesOnlySoManyThreadsAndLeavesNoBacklog() throws Exception {
        Semaphore answers = new Semaphore(1);
        AtomicInteger calls = new AtomicInteger(-1);
        RedisReplayStore store = new RedisReplayStore(
                (script, key, arguments) -> {
                    calls.incrementAndGet();
                    answers.acquire();
                    return eval(script, key, arguments);
                },
                KEY,
                1);
        atOnce(100, () -> failure(store));
        answers.release(1000);
        Server server = new Server(store);
        int requests = 1;
        while (!server.answer(request()).equals(ACCEPTED)) {
            requests++;
        }
        assertTrue(calls.get() <= 32 + requests, calls + " calls");
    }

    @Test
    void anInterruptEndsTheWaitAndIsKept() throws Exception {
        RedisReplayStore store = RedisReplayStore.over(this::eval, KEY);
        primary.call("CLIENT", "PAUSE", "600000");
        Thread.currentThread().interrupt();
        assertEquals("interrupted while waiting for Redis", failure(store));
        assertTrue(Thread.interrupted());
    }

    @Test
    void aScriptThatIsSentTwiceStillAcceptsOnce() {
        accepted(server(
                (script, key, arguments) -> {
                    eval(script, key, arguments);
                    return eval(script, key, arguments);
                },
                InstantSource.system()));
    }

    @ParameterizedTest
    @EnumSource
    void aRequestIsOneCommandEvenWithNoScriptCached(Client client) throws Exception {
        Server server = new Server(patientStore(connect(client)));
        primary.call("SCRIPT", "FLUSH");
        primary.call("CONFIG", "RESETSTAT");
        assertEquals(ACCEPTED, server.answer(request()));
        List<String> scripts = primary.call("INFO", "commandstats")
                .lines()
                .filter(line -> line.matches("cmdstat_(eval|script).*"))
                .map(line -> line.substring(0, line.indexOf(',')))
                .toList();
        assertEquals(List.of("cmdstat_eval:calls=1"), scripts);
    }

    @Test
    void aUserWhoMayNotReadInfoIsRefused() throws Exception {
        Server server = server();
        primary.call("ACL", "SETUSER", "default", "-info");
        assertEquals(UNAVAILABLE, server.answer(request()));
    }

    @Test
    void aClientThatThreadsCannotShareIsRefusedByName() {
        Jedis single = closing(new Jedis(HOST, primary.port()));
        Exception refusal = assertThrows(IllegalArgumentException.class, () -> RedisReplayStore.of(single));
        assertTrue(refusal.getMessage().startsWith("cannot use a redis.clients.jedis.Jedis: give a UnifiedJedis"));
    }

    private static String failure(RedisReplayStore store) {
        Instant now = Instant.now();
        return assertThrows(IllegalStateException.class, () -> store.firstUse(new byte[16], now, now.plusSeconds(30)))
                .getMessage();
    }

    private static List<String> atOnce(int count, Callable<String> call) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            List<String> results = new ArrayList<>();
            for (Future<String> result : threads.invokeAll(nCopies(count, call))) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdownNow();
        }
    }
}
