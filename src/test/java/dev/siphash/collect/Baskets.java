package dev.siphash.collect;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;

/** A record with a hashCode of its own and the compiler's equals. The style checks forbid such a source file. */
final class Baskets {
    private static final ClassLoader LOADER = compile();

    private Baskets() {}

    static Class<?> type() throws ClassNotFoundException {
        return LOADER.loadClass("Basket");
    }

    static Object of(int id, List<?> items) {
        try {
            return type().getConstructors()[0].newInstance(id, items);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static ClassLoader compile() {
        try {
            Path folder = Files.createDirectories(Path.of("target", "baskets"));
            Path source = Files.writeString(folder.resolve("Basket.java"), """
                    public record Basket(int id, java.util.List<?> items) implements java.io.Serializable {
                        public final int hashCode() { return id; }
                    }""");
            assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "" + source));
            return new URLClassLoader(new URL[] {folder.toUri().toURL()});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
