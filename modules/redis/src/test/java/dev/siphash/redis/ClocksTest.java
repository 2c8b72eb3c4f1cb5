package dev.siphash.redis;

import static dev.siphash.redis.Server.ACCEPTED;
import static dev.siphash.redis.Server.KEY;
import static dev.siphash.redis.Server.MAX_AGE;
import static dev.siphash.redis.Server.UNAVAILABLE;
import static dev.siphash.redis.Server.ahead;
import static dev.siphash.redis.Server.request;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.ReplayStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clocks that differ, and calls that are held up. */
class ClocksTest extends RedisFixture {
    private static final InstantSource FAST = ahead(Duration.ofMinutes(5));

    @ParameterizedTest
    @ValueSource(ints = {-1000, 1000})
    void redisMayBeDaysFromTheServers(int days) throws Exception {
        InstantSource clock = ahead(Duration.ofDays(days));
        Server server = server(clock);
        String lost = request(clock);
        assertEquals(ACCEPTED, server.answer(lost));
        primary.restart();
        Server later = server(clock);
        assertEquals(UNAVAILABLE, later.answer(lost));
        assertEquals(ACCEPTED, later.answer(request(clock)));
    }

    @Test
    void itSaysSinceWhenItRemembers() throws Exception {
        RedisReplayStore store = new RedisReplayStore(this::eval, KEY, 60);
        Instant loss = Instant.now();
        primary.call("FLUSHALL");
        store.firstUse(new byte[16], Instant.now(), loss.plus(MAX_AGE));
        Instant since = store.remembersSince().orElseThrow();
        assertTrue(since.isAfter(loss));
        assertFalse(since.isAfter(Instant.now()));
    }

    @Test
    void aRequestDatedAheadIsRefusedOnceAServerThatKnewOfItHasCalled() throws Exception {
        Server server = server();
        Server witness = server();
        String lost = request(FAST);
        assertEquals(ACCEPTED, server.answer(lost));
        accepted(witness);
        primary.restart();
        Server later = server();
        witness.answer(request());
        assertEquals(UNAVAILABLE, later.answer(lost));
        assertEquals(ACCEPTED, later.answer(request(FAST)));
    }

    @Test
    void aRequestDatedAheadIsRefusedAfterOneLossAndAnother() throws Exception {
        Server server = server();
        String lost = request(FAST);
        assertEquals(ACCEPTED, server.answer(lost));
        for (int loss = 0; loss < 2; loss++) {
            primary.call("FLUSHALL");
            assertEquals(UNAVAILABLE, server.answer(lost));
        }
    }

    @Test
    void aFastServerClearsOutIdsThatASlowOneThenRefuses() throws Exception {
        Server slow = server();
        String cleared = accepted(slow);
        for (int i = 0; i < 40; i++) {
            accepted(slow);
        }
        InstantSource clock = ahead(MAX_AGE.plusMinutes(1));
        Server fast = server(clock);
        assertEquals(ACCEPTED, fast.answer(request(clock)));
        assertEquals(ACCEPTED, fast.answer(request(clock)));
        assertEquals("5", primary.call("ZCARD", KEY), "two ids, their attempts and the marker");
        assertRefusesAndRecovers(slow, cleared);
    }

    @Test
    void aFullRedisRefusesUntilIdsExpire() throws Exception {
        RedisReplayStore store = new RedisReplayStore(this::eval, KEY, 60);
        Instant now = Instant.now();
        Instant later = now.plus(MAX_AGE);
        assertTrue(store.firstUse(new byte[] {1}, now, later));
        primary.call("CONFIG", "SET", "maxmemory", "1");
        assertThrows(IllegalStateException.class, () -> store.firstUse(new byte[] {2}, now, later));
        assertFalse(store.firstUse(new byte[] {1}, now, later));
        assertTrue(store.firstUse(new byte[] {2}, later, later.plus(MAX_AGE)));
    }

    @Test
    void aCallThatWasHeldUpDoesNotDateALossTooEarly() {
        Server other = server();
        AtomicReference<String> lost = new AtomicReference<>();
        Server held = interruptedServer(true, () -> {
            lost.set(accepted(other));
            return primary.call("FLUSHALL");
        });
        assertEquals(UNAVAILABLE, held.answer(request()));
        assertRefusesAndRecovers(held, lost.get());
    }

    @Test
    void norDoesOneThatWasHeldUpAfterItsClockWasRead() throws Exception {
        ReplayStore store = new RedisReplayStore(this::eval, KEY, 60);
        Instant stale = Instant.now().minusSeconds(300);
        Instant loss = Instant.now();
        primary.call("FLUSHALL");
        store.firstUse(new byte[] {1}, stale, stale.plus(MAX_AGE));
        store.firstUse(new byte[] {2}, Instant.now(), loss.plus(MAX_AGE));
        assertTrue(store.remembersSince().orElseThrow().isAfter(loss));
    }

    @Test
    void anIdMayBeKeptForEverWithoutALossStoppingTheStoreForEver() throws Exception {
        ReplayStore store = new RedisReplayStore(this::eval, KEY, 60);
        assertTrue(store.firstUse(new byte[] {1}, Instant.now(), Instant.MAX));
        assertFalse(store.firstUse(new byte[] {1}, Instant.now().plus(Duration.ofDays(365_000)), Instant.MAX));
        primary.call("FLUSHALL");
        assertTrue(store.firstUse(new byte[] {2}, Instant.now(), Instant.MAX));
    }

    @Test
    void anAnswerThatArrivesAfterALossIsNotTrusted() {
        AtomicReference<Server> server = new AtomicReference<>();
        server.set(interruptedServer(false, () -> {
            primary.call("FLUSHALL");
            return server.get().answer(request());
        }));
        assertEquals(UNAVAILABLE, server.get().answer(request(FAST)));
    }

    /** A server whose first request's script is preceded, or else followed, by the event. */
    private Server interruptedServer(boolean before, Callable<?> event) {
        Callable<?> nothing = () -> null;
        AtomicReference<Callable<?>> next = new AtomicReference<>(nothing);
        Server server = server(
                (script, key, arguments) -> {
                    Callable<?> due = next.getAndSet(nothing);
                    (before ? due : nothing).call();
                    String reply = eval(script, key, arguments);
                    (before ? nothing : due).call();
                    return reply;
                },
                InstantSource.system());
        next.set(event);
        return server;
    }
}
