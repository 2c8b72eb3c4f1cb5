package dev.siphash.collect;

import dev.siphash.SipHashKey;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gives each table its own secret. Then what leaks from one table is of no use against another. */
final class TableSecrets {
    private static final AtomicLong COUNTER = new AtomicLong();

    /** Made on first use and not in a static initialiser, where a native image would freeze it. */
    private static volatile @Nullable SipHashKey processKey;

    private TableSecrets() {}

    static SipHashKey next() {
        SipHashKey root = processKey;
        if (root == null) {
            root = SipHashKey.random();
            processKey = root; // Threads may race to here; any of their keys will do.
        }
        long n = COUNTER.getAndAdd(2);
        return SipHashKey.of(root.hashLong(n), root.hashLong(n + 1)).withRounds(1, 3);
    }
}
