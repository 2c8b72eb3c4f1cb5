package dev.siphash.internal.funnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.hash.Hashing;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.Test;

class TypeIdsTest {
    enum Suit {}

    /** A class from a new loader cannot have an id cached by an earlier test. */
    @Test
    void anIdDependsOnTheNameAndNotOnTheLoader() throws Exception {
        URL[] path = {Suit.class.getProtectionDomain().getCodeSource().getLocation()};
        String name = Suit.class.getName();
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            assertEquals(Hashing.sipHash24(0, 0).hashString(name, UTF_8).asLong(), TypeIds.of(loader.loadClass(name)));
        }
    }
}
