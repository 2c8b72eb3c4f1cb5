package dev.siphash.testing;

import static org.junit.jupiter.api.Assertions.assertNull;

import java.lang.ref.WeakReference;

/** Shows that nothing holds an object. */
public final class Garbage {
    private Garbage() {}

    public static void assertCollected(WeakReference<?> reference) throws InterruptedException {
        for (int i = 0; i < 10 && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(10);
        }
        assertNull(reference.get());
    }
}
