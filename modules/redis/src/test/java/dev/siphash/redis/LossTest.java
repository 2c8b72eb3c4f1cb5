package dev.siphash.redis;

import static dev.siphash.redis.Server.ACCEPTED;
import static dev.siphash.redis.Server.KEY;
import static dev.siphash.redis.Server.REPLAYED;
import static dev.siphash.redis.Server.UNAVAILABLE;
import static dev.siphash.redis.Server.request;
import static dev.siphash.testing.RedisServer.HOST;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.testing.RedisServer;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way that Redis can lose an id. A server started afterwards shows what Redis alone can tell. */
class LossTest extends RedisFixture {
    @Test
    void aFirstStartServesAtOnceAndSaysNothing() {
        accepted(server());
        assertEquals(0, log.size());
    }

    @Test
    void aServerThatStartsLaterSharesWhatRedisRemembers() {
        String used = accepted(server());
        String unused = request();
        Server later = server();
        assertEquals(REPLAYED, later.answer(used));
        assertEquals(ACCEPTED, later.answer(unused));
    }

    @Test
    void aRestartWithNoData() throws Exception {
        Server server = server();
        String lost = accepted(server);
        primary.restart();
        assertRefusesAndRecovers(server, lost);
        assertEquals(1, logged("may have lost"));
    }

    @Test
    void aRestartFromAStaleSnapshot() throws Exception {
        Server server = server();
        accepted(server);
        primary.call("SAVE");
        String lost = accepted(server);
        primary.restart();
        assertEquals("zset", primary.call("TYPE", KEY));
        assertRefusesAndRecovers(server(), lost);
    }

    @ParameterizedTest
    @ValueSource(strings = {"FLUSHALL", "FLUSHDB", "DEL " + KEY, "SWAPDB 0 1"})
    void aFlush(String command) throws Exception {
        Server server = server();
        String first = accepted(server);
        String second = accepted(server);
        primary.call(command.split(" "));
        primary.call("CONFIG", "RESETSTAT");
        assertRefusesAndRecovers(server(), first);
        assertRefusesAndRecovers(server, second);
    }

    @Test
    void anIdleServerServesAtOnceIfAnotherHasDatedTheLoss() throws Exception {
        Server busy = server();
        Server idle = server();
        String lost = accepted(idle);
        primary.call("FLUSHALL");
        assertRefusesAndRecovers(busy, lost);
        accepted(idle);
    }

    @Test
    void anOlderCopyOfTheKeyPutBack() throws Exception {
        Server server = server();
        accepted(server);
        primary.call("ZUNIONSTORE", "copy", "1", KEY);
        String lost = accepted(server);
        primary.call("RENAME", "copy", KEY);
        assertRefusesAndRecovers(server, lost);
    }

    @Test
    void aFailoverToAReplicaThatLagged() throws Exception {
        RedisServer replica = closing(RedisServer.start());
        String lost = acceptedWhileCutOff(replica);
        primary = replica;
        assertRefusesAndRecovers(server(), lost);
    }

    /** The marker then has the first primary's run_id, and no server saw the other. */
    @Test
    void aFailoverAndBackWithNoRequestBetween() throws Exception {
        RedisServer replica = closing(RedisServer.start());
        String lost = acceptedWhileCutOff(replica);
        follow(primary, replica);
        primary.call("REPLICAOF", "NO", "ONE");
        assertRefusesAndRecovers(server(), lost);
    }

    @Test
    void aReturnToAPrimaryThatNeverSteppedDown() throws Exception {
        Server server = server();
        accepted(server);
        RedisServer first = primary;
        primary = closing(RedisServer.start());
        assertEquals(UNAVAILABLE, server.answer(request()));
        String lost = accepted(server);
        primary = first;
        assertRefusesAndRecovers(server, lost);
    }

    @Test
    void aReplicaAcceptsNothing() throws Exception {
        RedisServer replica = closing(RedisServer.start());
        follow(replica, primary);
        primary = replica;
        assertEquals(UNAVAILABLE, server().answer(request()));
    }

    /** A request that the replica, now a primary, lacks. It has an earlier one. */
    private String acceptedWhileCutOff(RedisServer replica) throws Exception {
        follow(replica, primary);
        Server server = server();
        accepted(server);
        await(() -> replica.call("ZCARD", KEY).equals(primary.call("ZCARD", KEY)));
        replica.call("REPLICAOF", "NO", "ONE");
        return accepted(server);
    }

    private static void follow(RedisServer replica, RedisServer leader) throws Exception {
        leader.call("CONFIG", "SET", "repl-diskless-sync", "no"); // Which would wait five seconds for more replicas.
        replica.call("REPLICAOF", HOST, String.valueOf(leader.port()));
        await(() -> replica.call("INFO", "replication").contains("master_link_status:up"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"volatile-lru", "volatile-ttl", "volatile-random"})
    void aVolatilePolicyEvictsNoId(String policy) throws Exception {
        Server server = server();
        String kept = accepted(server);
        limitMemory(policy);
        for (int round = 0; round < 3; round++) {
            fill(round);
            assertEquals(REPLAYED, server.answer(kept));
        }
        assertEquals(1, logged("noeviction"));
    }

    @Test
    void anEvictionOfTheKeyHiddenByAResetOfTheCounters() throws Exception {
        Server server = server();
        String lost = accepted(server);
        evictTheKey();
        primary.call("CONFIG", "RESETSTAT");
        assertRefusesAndRecovers(server(), lost);
    }

    @Test
    void evictionsThatGoOnAreLoggedOnceWithTheirCure() throws Exception {
        Server server = server();
        for (int round = 0; round < 3; round++) {
            String lost = accepted(server);
            evictTheKey();
            assertEquals(UNAVAILABLE, server.answer(lost));
        }
        assertEquals(1, logged("noeviction"));
        assertEquals(1, logged("may have lost"));
    }

    private void evictTheKey() throws IOException {
        limitMemory("allkeys-random");
        for (int round = 0; primary.call("EXISTS", KEY).equals("1"); round++) {
            fill(round);
        }
        primary.call("CONFIG", "SET", "maxmemory", "0");
    }

    private void limitMemory(String policy) throws IOException {
        primary.call("CONFIG", "SET", "maxmemory-policy", policy);
        primary.call("CONFIG", "SET", "maxmemory", "3mb");
    }

    private void fill(int round) throws IOException {
        for (int i = 0; i < 40; i++) {
            primary.call("SET", "cache:" + round + ":" + i, "x".repeat(100_000), "EX", "600");
        }
    }
}
