package dev.siphash.collect;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.testing.Processes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Searches the interleavings of threads that start on an empty concurrent map, and so race to choose its bare class and
 * its secret. Lincheck rewrites the JDK's classes, so it gets a JVM of its own.
 */
class LinearizabilityTest {
    /**
     * Two keys of one class that may go bare, one of another with the same hash code, and one that is always wrapped.
     */
    private static final List<Object> KEYS = List.of("a", "b", 97L, 'a');

    @Param(name = "key", gen = IntGen.class, conf = "0:3")
    @Param(name = "value", gen = IntGen.class, conf = "1:2")
    public static class Concurrent {
        Map<Object, Integer> map = new ConcurrentSipHashMap<>();

        @Operation
        public Integer put(@Param(name = "key") int key, @Param(name = "value") int value) {
            return map.put(KEYS.get(key), value);
        }

        @Operation
        public Integer putIfAbsent(@Param(name = "key") int key, @Param(name = "value") int value) {
            return map.putIfAbsent(KEYS.get(key), value);
        }

        @Operation
        public Integer merge(@Param(name = "key") int key, @Param(name = "value") int value) {
            return map.merge(KEYS.get(key), value, Integer::sum);
        }

        @Operation
        public Integer get(@Param(name = "key") int key) {
            return map.get(KEYS.get(key));
        }

        @Operation
        public Integer remove(@Param(name = "key") int key) {
            return map.remove(KEYS.get(key));
        }
    }

    public static class Sequential extends Concurrent {
        {
            map = new HashMap<>();
        }
    }

    public static void main(String[] args) {
        new ModelCheckingOptions()
                .iterations(30)
                .invocationsPerIteration(200)
                .actorsBefore(0)
                .threads(2)
                .actorsPerThread(2)
                .actorsAfter(4)
                // Hashing has nothing to interleave, and Lincheck cannot follow its byte-array VarHandles.
                .addGuarantee(forClasses(KeyPolicy.class.getName(), TableSecret.class.getName())
                        .allMethods()
                        .ignore())
                .sequentialSpecification(Sequential.class)
                .check(Concurrent.class);
        System.out.println("linearizable");
    }

    @Test
    @Tag("large")
    void theConcurrentMapIsLinearizableFromItsFirstKey() throws Exception {
        String out = Processes.output(Processes.java(LinearizabilityTest.class.getName()));
        assertTrue(out.contains("linearizable"), out);
    }
}
