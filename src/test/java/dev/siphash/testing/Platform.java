package dev.siphash.testing;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** What this JVM can do, found without asking the library. */
public final class Platform {
    private Platform() {}

    /** Whether the vector kernels should run: the module is there, and C2 may use AVX2. The property overrides it. */
    public static boolean hasVectors() {
        String expected = System.getProperty("siphash.expect");
        if (expected != null) {
            return expected.equals("vector");
        }
        return ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent() && hasAvx2();
    }

    public static boolean hasAvx2() {
        return System.getProperty("os.arch").matches("amd64|x86_64")
                && Integer.parseInt(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                                .getVMOption("UseAVX")
                                .getValue())
                        >= 2;
    }

    /**
     * Whether a status tells of a vector loop that was right but lost its race, as it may in any one JVM. The property
     * allows no such excuse, so CI sets it and starts another JVM.
     */
    public static boolean mayExcuse(String status) {
        return status.contains("the vector loop is no faster") && System.getProperty("siphash.expect") == null;
    }
}
