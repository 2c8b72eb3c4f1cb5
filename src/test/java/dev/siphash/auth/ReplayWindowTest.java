package dev.siphash.auth;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.MacChannel.Delivery;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayWindowTest {
    /** Steps from the highest number so far, most of them near the edge of a block, the window or the ring. */
    @Provide
    Arbitrary<List<Integer>> steps() {
        Arbitrary<Integer> nearEdges = Arbitraries.of(-2048, -1024, -64, 0, 0, 0, 64, 1024, 2048, 4096)
                .flatMap(edge -> Arbitraries.integers().between(edge - 2, edge + 2));
        return Arbitraries.oneOf(nearEdges, Arbitraries.integers().between(-1100, 200))
                .list()
                .ofMinSize(100)
                .ofMaxSize(400);
    }

    @Provide
    Arbitrary<Long> starts() {
        return Arbitraries.of(0L, (1L << 32) - 100, (1L << 38) - 100, Long.MAX_VALUE - 5000);
    }

    @Property(tries = 200, seed = "1")
    void anyOrderActsLikeASetOfAllNumbersTaken(@ForAll("starts") long start, @ForAll("steps") List<Integer> steps) {
        ReplayWindow window = new ReplayWindow(Delivery.ANY_ORDER, 0);
        assertNull(window.take(start));
        Set<Long> taken = new HashSet<>(Set.of(start));
        for (int step : steps) {
            long highest = Collections.max(taken);
            long number = highest + step;
            boolean outside = number < 0 || highest - number >= 1024;
            Reason expected = outside ? Reason.OUT_OF_ORDER : taken.add(number) ? null : Reason.REPLAYED;
            assertEquals(expected, window.take(number), () -> number + " after " + highest);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 63, 64, 65, 1023, 1024, 1025, 1984, 2047, 2048, 2049, 1L << 38, Long.MAX_VALUE - 5000})
    void aJumpFromAFullRingForgetsOnlyWhatLeavesTheWindow(long jump) {
        ReplayWindow window = new ReplayWindow(Delivery.ANY_ORDER, 0);
        for (long number = 0; number <= 4095; number++) {
            assertNull(window.take(number));
        }
        for (long number = 4095 + jump; number > 4095 + jump - 1024; number--) {
            assertEquals(number > 4095 ? null : Reason.REPLAYED, window.take(number));
        }
    }
}
