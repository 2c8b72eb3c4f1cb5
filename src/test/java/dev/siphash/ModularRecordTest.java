package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.testing.Keys;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records in a named module that exports its package, but does not open it. */
class ModularRecordTest {
    private static ModuleLayer.Controller controller;

    @BeforeAll
    static void loadModule(@TempDir Path folder) throws IOException {
        Path module = Files.writeString(folder.resolve("module-info.java"), "module shop { exports shop; }");
        Path source = Files.writeString(folder.resolve("Items.java"), """
                package shop;
                public class Items {
                    public record Shown(long id, String name, int i, float f, double d) {}
                    private record Hidden(int id) {}
                    public static Object shown(int id) { return new Shown(Long.MAX_VALUE - id, "name", 0, 0, 0); }
                    public static Object hidden(int id) { return new Hidden(id); }
                }""");
        Path classes = folder.resolve("classes");
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-d", "" + classes, "" + module, "" + source));
        ModuleLayer boot = ModuleLayer.boot();
        var configuration = boot.configuration().resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("shop"));
        controller = ModuleLayer.defineModulesWithOneLoader(configuration, List.of(boot), null);
    }

    private static long hash(String factory, int id) throws ReflectiveOperationException {
        Class<?> items = controller.layer().findLoader("shop").loadClass("shop.Items");
        return Keys.PAPER.hash(items.getMethod(factory, int.class).invoke(null, id), Funnel.standard());
    }

    @Test
    void aPublicRecordIsReadAndAPrivateOneOnlyOnceItsPackageIsOpened() throws ReflectiveOperationException {
        assertEquals(hash("shown", 1), hash("shown", 1));
        assertNotEquals(hash("shown", 1), hash("shown", 2));

        String message = assertThrows(IllegalArgumentException.class, () -> hash("hidden", 1))
                .getMessage();
        assertTrue(message.contains("shop.Items$Hidden") && message.contains("opens shop to dev.siphash"), message);

        controller.addOpens(controller.layer().findModule("shop").orElseThrow(), "shop", Funnel.class.getModule());
        assertNotEquals(hash("hidden", 1), hash("hidden", 2));
    }
}
