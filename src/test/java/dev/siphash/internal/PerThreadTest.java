package dev.siphash.internal;

import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.siphash.testing.Parallel;
import java.util.List;
import org.junit.jupiter.api.Test;

class PerThreadTest {
    @Test
    void eachThreadKeepsItsOwnObjectUntilItIsRenewed() throws Exception {
        PerThread<Object> scratch = new PerThread<>(Object::new);
        Object first = scratch.get();
        assertSame(first, scratch.get());
        Parallel.runAll(List.of(() -> {
            assertNotSame(first, scratch.get());
            return null;
        }));
        Object second = scratch.renew();
        assertNotSame(first, second);
        assertSame(second, scratch.get());
    }
}
