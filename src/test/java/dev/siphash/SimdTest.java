package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.siphash.testing.Processes;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Starts JVMs with the flag and something that must keep it from taking effect. */
class SimdTest {
    private static final String FLAG = "--add-modules=jdk.incubator.vector";

    public static void main(String[] args) {
        System.out.println(HighwayHashKey.of(new byte[32]).hash(new byte[100_000]));
        if (args.length == 0) {
            System.out.println(Simd.status());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-Ddev.siphash.vector=false, system property",
        "-Xint, optimising compiler",
        "-XX:TieredStopAtLevel=1, optimising compiler",
        "-XX:UseAVX=0, 256-bit",
        "-XX:UseAVX=1, 256-bit"
    })
    void staysScalarAndSaysWhy(String option, String reason) throws Exception {
        assumeTrue(!option.contains("AVX") || System.getProperty("os.arch").matches("amd64|x86_64"));
        List<String> lines = Processes.output(Processes.java(FLAG, option, SimdTest.class.getName()))
                .lines()
                .toList();
        assertEquals("" + HighwayHashKey.of(new byte[32]).hash(new byte[100_000]), lines.get(0));
        assertTrue(lines.get(1).startsWith("scalar") && lines.get(1).contains(reason), lines.get(1));
    }

    @Test
    void staysScalarWhereASecurityManagerStopsTheVectorApi() throws Exception {
        assumeTrue(Runtime.version().feature() < 24);
        String out = Processes.output(Processes.java(FLAG, "-Djava.security.manager", SimdTest.class.getName()));
        assertTrue(out.contains("scalar for HighwayHash: this JVM's Vector API cannot run the loop"), out);
    }

    @Test
    void aShortProgramLoadsNoVectorCode() throws Exception {
        String log = Processes.output(Processes.java(FLAG, "-verbose:class", SimdTest.class.getName(), "quiet"));
        assertTrue(log.contains("HighwayKernel"));
        assertFalse(log.contains("jdk.incubator.vector.") || log.contains("internal.vector."));
    }
}
