package dev.siphash.internal.gate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.siphash.SipHashKey;
import dev.siphash.testing.Platform;
import dev.siphash.testing.Processes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Equal hashes cannot show which path a batch took, so these look at the classes that another JVM loads. */
class LoopVectorsTest {
    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        SipHashKey.of(new byte[16]).hashAll(new byte[count][512], new long[count]);
    }

    private static String classesLoaded(String option, int messages) throws Exception {
        return Processes.output(
                Processes.java(option, "-verbose:class", LoopVectorsTest.class.getName(), "" + messages));
    }

    @BeforeEach
    void needsAvx2() {
        assumeTrue(Platform.hasAvx2());
    }

    @ParameterizedTest
    @CsvSource({
        "-XX:UseAVX=2, true",
        "--limit-modules=java.base, true",
        "-XX:UseAVX=1, false",
        "-XX:UseAVX=0, false",
        "-XX:-UseSuperWord, false",
        "-XX:TieredStopAtLevel=1, false",
        "-XX:TieredStopAtLevel=3, false",
        "-Dos.arch=aarch64, false",
        "-Ddev.siphash.vector=false, false"
    })
    void aBatchTakesLanesOnlyWhereTheyBecomeVectors(String option, boolean takesLanes) throws Exception {
        String loaded = classesLoaded(option, 1000);
        assertEquals(takesLanes, loaded.contains("dev.siphash.internal.sip.Lanes "));
        // A server may still have to choose its LogManager.
        assertFalse(loaded.contains("java.util.logging.LogManager$"));
    }

    @Test
    void aSmallBatchDoesNotAsk() throws Exception {
        String loaded = classesLoaded("-XX:UseAVX=2", 4);
        assertTrue(loaded.contains("dev.siphash.internal.batch.Batch "));
        assertFalse(loaded.contains("java.lang.management"));
    }
}
