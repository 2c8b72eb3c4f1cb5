package dev.siphash.redis;

import static dev.siphash.redis.Server.ACCEPTED;
import static dev.siphash.redis.Server.KEY;
import static dev.siphash.redis.Server.REPLAYED;
import static dev.siphash.redis.Server.patientStore;
import static dev.siphash.redis.Server.request;
import static dev.siphash.testing.RedisServer.HOST;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.testing.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClusterClient;

class ClusterTest extends RedisFixture {
    private static final int SLOTS = 16_384;

    @Test
    void bothClientsFollowTheKeyAsItsSlotMovesAndItsNodeRestarts() throws Exception {
        RedisServer low = node(0, SLOTS / 2);
        RedisServer high = node(SLOTS / 2, SLOTS);
        low.call("CLUSTER", "MEET", HOST, String.valueOf(high.port()));
        awaitHealth(low, high);
        String slot = low.call("CLUSTER", "KEYSLOT", KEY);
        RedisServer source = Integer.parseInt(slot) < SLOTS / 2 ? low : high;
        RedisServer target = source == low ? high : low;

        Server jedis =
                new Server(patientStore(closing(RedisClusterClient.create(new HostAndPort(HOST, target.port())))));
        Server lettuce = new Server(patientStore(
                closing(io.lettuce.core.cluster.RedisClusterClient.create("redis://" + HOST + ":" + target.port()))
                        .connect()));
        String before = accepted(jedis);
        assertEquals(REPLAYED, lettuce.answer(before));

        String targetId = target.call("CLUSTER", "MYID");
        target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source.call("CLUSTER", "MYID"));
        source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", targetId);
        String during = accepted(lettuce);
        assertEquals("OK", source.call("MIGRATE", HOST, String.valueOf(target.port()), KEY, "0", "60000"));
        assertRefusesAndRecovers(jedis, during);
        assertRefusesAndRecovers(lettuce, before);
        target.call("CLUSTER", "SETSLOT", slot, "NODE", targetId);
        source.call("CLUSTER", "SETSLOT", slot, "NODE", targetId);
        List<String> lost = List.of(accepted(jedis), accepted(lettuce));

        target.restart();
        awaitHealth(source, target);
        for (Server server : List.of(jedis, lettuce)) {
            await(() -> server.answer(request()).equals(ACCEPTED));
        }
        assertRefusesAndRecovers(jedis, lost.get(1));
        assertRefusesAndRecovers(lettuce, lost.get(0));
    }

    private RedisServer node(int firstSlot, int endSlot) throws Exception {
        RedisServer node = closing(RedisServer.start("--cluster-enabled", "yes"));
        Stream<String> slots = IntStream.range(firstSlot, endSlot).mapToObj(String::valueOf);
        node.call(Stream.concat(Stream.of("CLUSTER", "ADDSLOTS"), slots).toArray(String[]::new));
        return node;
    }

    private static void awaitHealth(RedisServer... nodes) throws Exception {
        for (RedisServer node : nodes) {
            await(() -> node.call("CLUSTER", "INFO").contains("cluster_state:ok"));
        }
    }
}
