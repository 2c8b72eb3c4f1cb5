package dev.siphash.internal.gate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** The decision to use a vector loop, with made-up loops on a made-up clock. */
class VectorTrialTest {
    /** A loop's answer and its time, for each race. */
    private record Loop(LongUnaryOperator answer, LongUnaryOperator nanos) {}

    private final Loop scalar = new Loop(race -> 1, race -> 100_000);
    private final Set<Integer> inputs = new HashSet<>();
    private long now = 7 * VectorTrial.PATIENCE_NANOS;
    private long races;

    private String objection(Loop vector) {
        return new VectorTrial<Loop>(scalar, this::run, () -> now).objection(vector);
    }

    private long[] run(Loop loop, byte[] data) {
        races += loop == scalar ? 1 : 0;
        inputs.add(ByteBuffer.wrap(data).getInt());
        now += loop.nanos().applyAsLong(races);
        return new long[] {loop.answer().applyAsLong(races)};
    }

    @Test
    void aLoopThatIsFasterOnceWarmWins() {
        assertNull(objection(new Loop(race -> 1, race -> race <= 300 ? 9_000_000 : 50_000)));
        assertEquals(300 + VectorTrial.LEAD_NEEDED, races);
        assertEquals(races, inputs.size());
    }

    @Test
    void aLoopThatIsOnlySometimesFasterLoses() {
        Loop erratic = new Loop(race -> 1, race -> race % 2 == 0 ? 50_000 : 100_000);
        assertEquals("the vector loop is no faster on this JVM and CPU", objection(erratic));
        assertEquals(VectorTrial.PATIENCE_NANOS / 175_000, races, 2);
    }

    @Test
    void aMachineTooBusyToCompileTheLoopInTimeDoesNotDecide() {
        assertNull(objection(new Loop(race -> 1, race -> race <= 5000 ? 20_000_000 : 50_000)));
    }

    @Test
    void aLoopThatStaysSlowLosesAfterEnoughRaces() {
        assertEquals(VectorTrial.NO_FASTER, objection(new Loop(race -> 1, race -> 20_000_000)));
        assertEquals(VectorTrial.PATIENCE_RACES, races);
    }

    @Test
    void aLoopThatGoesWrongOnceCompiledLoses() {
        assertEquals("the vector loop gave a wrong answer", objection(new Loop(race -> race < 900 ? 1 : 2, race -> 1)));
    }

    @Test
    void thePlatformIsJudgedBeforeAnyTrial() {
        assertNull(VectorPlatform.ban("TRUE", "mixed mode, sharing"));
        assertTrue(VectorPlatform.ban("false", "mixed mode").contains("dev.siphash.vector"));
        assertTrue(VectorPlatform.ban("true", "interpreted mode").contains("compiler"));
        assertTrue(VectorPlatform.ban("true", "mixed mode, emulated-client").contains("compiler"));
    }
}
