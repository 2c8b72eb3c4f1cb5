package dev.siphash.internal.gate;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What can be told about vector code without running it, and how the Vector API's classes are reached. */
final class VectorPlatform {
    private static final String MODULE = "jdk.incubator.vector";
    private static final String PROPERTY = "dev.siphash.vector";

    static final @Nullable String BAN = ban(property(PROPERTY, "true"), property("java.vm.info", ""));

    /** Why this JVM will not use the Vector API, or null if it may. */
    static final @Nullable String OBSTACLE =
            BAN != null || module().isPresent() ? BAN : "the JVM was started without --add-modules " + MODULE;

    private VectorPlatform() {}

    /** Why no kind of vector code may run, or null. */
    static @Nullable String ban(String property, String vmInfo) {
        if (!Boolean.parseBoolean(property)) {
            return "turned off by the system property " + PROPERTY;
        }
        if (vmInfo.contains("interpreted") || vmInfo.contains("emulated-client")) {
            return "the JVM runs without its optimising compiler";
        }
        return null;
    }

    /** Makes an instance of a class in {@code internal.vector}. */
    static <T> T load(String className, Class<T> type) throws ReflectiveOperationException {
        VectorPlatform.class.getModule().addReads(module().orElseThrow());
        return Class.forName("dev.siphash.internal.vector." + className)
                .asSubclass(type)
                .getConstructor()
                .newInstance();
    }

    static String property(String name, String fallback) {
        try {
            return System.getProperty(name, fallback);
        } catch (SecurityException denied) {
            return fallback;
        }
    }

    private static Optional<Module> module() {
        return ModuleLayer.boot().findModule(MODULE);
    }
}
