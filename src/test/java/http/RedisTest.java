package http;

import static http.HttpTest.statusOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.RequestAuth;
import dev.siphash.auth.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.RedisClient;

/** Two servers that share a real Redis, which each test starts. CI sets siphash.redis to the program. */
@EnabledIfSystemProperty(named = "siphash.redis", matches = ".+")
@Timeout(120)
class RedisTest {
    private static final KeyRing RING = KeyRing.random();
    private static final byte[] TEA = "tea".getBytes(UTF_8);

    @TempDir
    Path folder;

    private int port;
    private Process redisServer;
    private RedisClient redis;
    private Shop one;
    private Shop two;

    @BeforeEach
    void start() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            port = free.getLocalPort();
        }
        startRedis();
        redis = RedisClient.create("127.0.0.1", port);
        one = openShop();
        two = openShop();
    }

    @AfterEach
    void stop() throws Exception {
        if (redisServer != null) {
            redisServer.destroyForcibly().waitFor();
        }
        for (AutoCloseable open : new AutoCloseable[] {redis, one, two}) {
            if (open != null) {
                open.close();
            }
        }
    }

    @Test
    void aReplayToTheSecondServerIsRefused() throws Exception {
        Exchange call = sign();
        assertEquals(201, send(one, call));
        long millis = redis.pttl(redis.randomKey());
        assertTrue(millis > 600_000 && millis <= 630_001, millis + " ms");
        assertEquals(401, send(two, call));
        assertEquals(201, send(two, sign()));
    }

    @Test
    void everyRequestIsRefusedWhileRedisIsDownAndNoneIsForgotten() throws Exception {
        Exchange before = sign();
        assertEquals(201, send(one, before));
        redisServer.destroyForcibly().waitFor();
        for (Shop shop : new Shop[] {one, two, one, two}) {
            assertEquals(503, send(shop, sign()));
        }
        startRedis();
        assertEquals(401, send(two, before));
        assertEquals(201, send(two, sign()));
    }

    @Test
    void aFullRedisRefusesRequests() throws Exception {
        redis.configSet("maxmemory", "1");
        assertEquals(503, send(one, sign()));
    }

    /** With the settings that the docs ask for. Only this process's own word shows that the port is its. */
    private void startRedis() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(System.getProperty("siphash.redis"), "--port", "" + port);
        String settings = "--bind 127.0.0.1 --maxmemory-policy noeviction --appendonly yes --appendfsync always";
        builder.command().addAll(List.of(settings.split(" ")));
        redisServer =
                builder.directory(folder.toFile()).redirectErrorStream(true).start();
        assertTrue(
                redisServer.inputReader().lines().anyMatch(line -> line.contains("Ready to accept connections")),
                "Redis did not start");
    }

    private Shop openShop() throws IOException {
        RequestAuth auth = RequestAuth.builder(RING)
                .replayStore(new RedisReplayStore(redis, Duration.ofMinutes(10)))
                .build();
        return new Shop(auth, Tokens.of(RING, Duration.ofHours(1)), refusal -> {});
    }

    private static Exchange sign() {
        return RequestAuth.of(RING).sign("POST /orders", TEA);
    }

    private static int send(Shop shop, Exchange call) throws IOException, InterruptedException {
        return statusOf(SignedClient.request("POST", shop.uri("/orders"), TEA, call));
    }
}
