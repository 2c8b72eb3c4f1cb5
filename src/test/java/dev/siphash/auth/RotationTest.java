package dev.siphash.auth;

import static dev.siphash.auth.Ends.NEW;
import static dev.siphash.auth.Ends.PAYLOAD;
import static dev.siphash.auth.Ends.RING;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.testing.Parallel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class RotationTest {
    private final KeyRing added = RING.with(2, NEW);
    private final KeyRing switched = added.withCurrent(2);

    @ParameterizedTest
    @EnumSource
    void theThreeStepsLoseNothingWhicheverEndMovesFirst(Delivery delivery) throws BadMessageException {
        for (int order = 0; order < 8; order++) {
            Ends ends = Ends.of(delivery);
            List<KeyRing> steps = List.of(added, switched, switched.without(1));
            for (int step = 0; step < steps.size(); step++) {
                List<MacChannel> turns = Arrays.asList(ends.client(), ends.server());
                Collections.rotate(turns, order >> step & 1);
                for (MacChannel end : turns) {
                    byte[] inFlight = ends.request();
                    end.rekey(steps.get(step));
                    ends.assertOpens(inFlight);
                    ends.assertBothDirectionsWork();
                }
            }
            ByteBuffer frame = ByteBuffer.wrap(ends.request());
            assertEquals(List.of(2, 12L), List.of(frame.getInt(), frame.getLong()));
        }
    }

    @Test
    void rekeyingWhileEachEndSealsAndOpensLosesNothing() throws Exception {
        Ends ends = Ends.of(added, Delivery.IN_ORDER);
        CountDownLatch directions = new CountDownLatch(2);
        List<Callable<Void>> tasks = new ArrayList<>();
        addTraffic(tasks, ends.client(), ends.server(), directions);
        addTraffic(tasks, ends.server(), ends.client(), directions);
        tasks.add(() -> {
            for (int i = 0; directions.getCount() > 0; i++) {
                ends.client().rekey(i % 2 == 0 ? switched : added);
                ends.server().rekey(i % 3 == 0 ? switched : added);
            }
            return null;
        });
        Parallel.runAll(tasks);
    }

    /** Sends until the receiver has seen the id change many times. */
    private static void addTraffic(List<Callable<Void>> tasks, MacChannel from, MacChannel to, CountDownLatch done) {
        BlockingQueue<byte[]> wire = new ArrayBlockingQueue<>(1000);
        AtomicBoolean receiving = new AtomicBoolean(true);
        tasks.add(() -> {
            while (receiving.get()) {
                wire.put(from.seal(PAYLOAD));
            }
            return null;
        });
        tasks.add(() -> {
            try {
                for (int changes = 0, id = 1; changes < 30; ) {
                    byte[] frame = wire.take();
                    assertArrayEquals(PAYLOAD, to.open(frame));
                    changes += frame[3] == id ? 0 : 1;
                    id = frame[3];
                }
                return null;
            } finally {
                receiving.set(false);
                wire.clear();
                done.countDown();
            }
        });
    }

    @Test
    void aRekeyThatRacesWithStartIsNotLost() throws Exception {
        for (int i = 0; i < 100; i++) {
            MacChannel client = MacChannel.client(added, Delivery.IN_ORDER);
            byte[] greeting = MacChannel.server(added, Delivery.IN_ORDER).greeting();
            CyclicBarrier together = new CyclicBarrier(2);
            Parallel.runAll(List.of(
                    () -> {
                        together.await();
                        client.start(greeting);
                        return null;
                    },
                    () -> {
                        together.await();
                        client.rekey(switched);
                        return null;
                    }));
            assertEquals(2, ByteBuffer.wrap(client.seal(PAYLOAD)).getInt());
        }
    }

    @Test
    void aFrameForgedUnderALeakedSecretOutlivesTheRotation() throws BadMessageException {
        byte[] nonce = new byte[16];
        Ends ends = Ends.started(
                new MacChannel(true, Ends.RING, Delivery.ANY_ORDER, nonce, 0),
                MacChannel.server(Ends.RING, Delivery.ANY_ORDER));
        MacChannel forger = new MacChannel(true, Ends.RING, Delivery.ANY_ORDER, nonce, Long.MAX_VALUE);
        forger.start(ends.server().greeting());
        ends.assertOpens(forger.seal(Ends.PAYLOAD));

        KeyRing fresh = KeyRing.of(2, Ends.NEW);
        ends.client().rekey(fresh);
        ends.server().rekey(fresh);
        ends.assertRefuses(Reason.OUT_OF_ORDER, ends.request());
        Ends.of(fresh, Delivery.ANY_ORDER).assertBothDirectionsWork();
    }
}
