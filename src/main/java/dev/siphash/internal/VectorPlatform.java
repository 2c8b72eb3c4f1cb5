package dev.siphash.internal;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What can be told about the Vector API without running it, and how its classes are reached. */
final class VectorPlatform {
    private static final String MODULE = "jdk.incubator.vector";
    private static final String PROPERTY = "dev.siphash.vector";

    /** Why this JVM will not use vectors, or null if it may. */
    static final @Nullable String OBSTACLE =
            obstacle(module().isPresent(), property(PROPERTY, "true"), property("java.vm.info", ""));

    private VectorPlatform() {}

    static @Nullable String obstacle(boolean hasModule, String property, String vmInfo) {
        if (!Boolean.parseBoolean(property)) {
            return "turned off by the system property " + PROPERTY;
        }
        if (!hasModule) {
            return "the JVM was started without --add-modules " + MODULE;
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

    private static String property(String name, String fallback) {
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
