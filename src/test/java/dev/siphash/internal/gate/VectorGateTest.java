package dev.siphash.internal.gate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.siphash.HashKey;
import dev.siphash.HighwayHashKey;
import dev.siphash.Simd;
import dev.siphash.internal.highway.HighwayKernel;
import dev.siphash.internal.highway.HighwayLoops;
import dev.siphash.internal.packet.PacketLoop;
import dev.siphash.internal.tree.SipTreeKernel;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Platform;
import java.io.ByteArrayInputStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs where the JVM has the vector module. */
class VectorGateTest {
    private static final long THRESHOLD = (Runtime.getRuntime().availableProcessors() > 1 ? 64L : 2048L) << 20;

    private final CountDownLatch trialStarted = new CountDownLatch(1);
    private volatile boolean onDaemon;

    @BeforeEach
    void needsVectors() {
        assumeTrue(Platform.hasVectors() && !Platform.mayExcuse(Simd.status()));
        assertTrue(Simd.status().startsWith("vector"));
    }

    /** The scalar side waits, so that the vector side wins whatever else the machine is doing. */
    private VectorGate<PacketLoop> gate(String className, boolean agrees) {
        PacketLoop scalar = (state, in, offset, length) -> {};
        return new VectorGate<>("test", className, PacketLoop.class, scalar, (loop, data) -> {
            onDaemon = Thread.currentThread().isDaemon();
            trialStarted.countDown();
            java.util.concurrent.locks.LockSupport.parkNanos(loop == scalar ? 50_000 : 0);
            return new long[agrees || loop == scalar ? 1 : 2];
        });
    }

    @Test
    void opensInTheBackgroundAfterEnoughBytes() throws InterruptedException {
        VectorGate<PacketLoop> gate = gate("SipTreeLoop$TwoRounds", true);
        assertNull(gate.loopFor(THRESHOLD - 1));
        assertFalse(trialStarted.await(100, TimeUnit.MILLISECONDS));
        assertNull(gate.loopFor(1));
        assertTrue(trialStarted.await(1, TimeUnit.MINUTES));
        assertEquals(VectorGate.OPEN, gate.settle());
        assertTrue(onDaemon);
        assertEquals("TwoRounds", gate.loopFor(64).getClass().getSimpleName());
    }

    @Test
    void staysShutIfTheLoopIsWrongOrCannotLoad() {
        VectorGate<PacketLoop> wrong = gate("SipTreeLoop$TwoRounds", false);
        assertEquals("the vector loop gave a wrong answer", wrong.settle());
        assertNull(wrong.loopFor(THRESHOLD));
        assertTrue(gate("Missing", true).settle().contains("ClassNotFoundException"));
    }

    @Test
    void aLoopThatWasNoFasterIsTriedAgainMuchLaterAndEachVerdictIsLoggedOnce() throws InterruptedException {
        List<String> logged = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("dev.siphash");
        logger.setLevel(Level.FINE);
        logger.setFilter(entry -> !logged.add(entry.getLevel() + " " + entry.getMessage()));
        Semaphore trials = new Semaphore(0);
        AtomicInteger held = new AtomicInteger();
        VectorGate<PacketLoop> gate = new VectorGate<>("test", "SipTreeLoop$TwoRounds", PacketLoop.class, loop -> {
            trials.release();
            return held.incrementAndGet() < 3 ? VectorTrial.NO_FASTER : null;
        });
        try {
            assertEquals(VectorTrial.NO_FASTER, gate.settle());
            trials.acquire();
            for (long bytes : new long[] {16 * THRESHOLD, 256 * THRESHOLD}) {
                assertEquals(VectorTrial.NO_FASTER, gate.settle());
                assertNull(gate.loopFor(bytes - 1));
                assertFalse(trials.tryAcquire(100, TimeUnit.MILLISECONDS));
                assertNull(gate.loopFor(1));
                assertTrue(trials.tryAcquire(1, TimeUnit.MINUTES));
            }
            assertEquals(VectorGate.OPEN, gate.settle());
            assertEquals(List.of("FINE test stays scalar: " + VectorTrial.NO_FASTER, "FINE test uses vectors"), logged);
        } finally {
            logger.setFilter(null);
            logger.setLevel(null);
        }
    }

    /** Swaps a spy into each gate, since equal tags cannot show which loop ran. */
    @Test
    void everyLongInputReallyReachesItsVectorLoop() throws Exception {
        byte[] bytes = new byte[1024];
        Map<String, VectorGate<?>> gates = Map.of(
                "HighwayHash-128", HighwayKernel.HIGHWAY_128.gate(),
                "SipTreeHash-1-3", SipTreeKernel.TREE_1_3.gate(),
                "SipTreeHash-2-4", SipTreeKernel.TREE_2_4.gate());
        for (var entry : gates.entrySet()) {
            HashKey key = Keys.of(entry.getKey());
            for (Callable<Object> use : List.<Callable<Object>>of(
                    () -> key.hash(bytes),
                    () -> key.hash(ByteBuffer.allocateDirect(64)),
                    () -> key.newHasher().update(new ByteArrayInputStream(bytes)))) {
                assertTrue(callsOf(entry.getValue(), use).contains("absorb"), entry.getKey());
            }
        }
        assertEquals(
                List.of("finalRounds"),
                callsOf(
                        gates.get("HighwayHash-128"),
                        () -> HighwayHashKey.random().hashInt(1)));
    }

    /** With each kernel's own exercise, which could otherwise leave part of a loop untried. */
    @Test
    void aRealTrialCatchesALoopThatSkipsShortInputsLongInputsOrTheFinalRounds() throws Exception {
        VectorGate<?> highway = HighwayKernel.HIGHWAY_128.gate();
        for (VectorGate<?> gate : List.of(highway, SipTreeKernel.TREE_1_3.gate(), SipTreeKernel.TREE_2_4.gate())) {
            assertCaught(gate, (method, arguments) -> method.equals("absorb") && (int) arguments[3] == 64);
            assertCaught(gate, (method, arguments) -> method.equals("absorb") && (int) arguments[3] > 4096);
        }
        assertCaught(highway, (method, arguments) -> method.equals("finalRounds"));
    }

    @SuppressWarnings("unchecked")
    private static void assertCaught(VectorGate<?> gate, BiPredicate<String, Object[]> skips) throws Exception {
        Object real = field("loop").get(gate);
        Object faulty = standIn((proxy, method, arguments) ->
                skips.test(method.getName(), arguments) ? null : method.invoke(real, arguments));
        var trial = (Function<Object, String>) field("trial").get(gate);
        assertEquals("the vector loop gave a wrong answer", trial.apply(faulty), gate.name());
    }

    private static List<String> callsOf(VectorGate<?> gate, Callable<Object> use) throws Exception {
        Field loop = field("loop");
        Object real = loop.get(gate);
        assertEquals("dev.siphash.internal.vector", real.getClass().getPackageName());
        List<String> calls = new ArrayList<>();
        loop.set(gate, standIn((spy, method, arguments) -> {
            calls.add(method.getName());
            return method.invoke(real, arguments);
        }));
        try {
            use.call();
        } finally {
            loop.set(gate, real);
        }
        return calls;
    }

    private static Object standIn(InvocationHandler handler) {
        Class<?>[] interfaces = {HighwayLoops.class, PacketLoop.class};
        return Proxy.newProxyInstance(PacketLoop.class.getClassLoader(), interfaces, handler);
    }

    private static Field field(String name) throws NoSuchFieldException {
        Field field = VectorGate.class.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
