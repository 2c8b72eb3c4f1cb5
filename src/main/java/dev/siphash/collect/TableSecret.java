package dev.siphash.collect;

import dev.siphash.SipHashKey;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The secret of one table. Each has its own, so that what leaks from one table is of no use against another. */
final class TableSecret {
    private static final AtomicLong COUNTER = new AtomicLong();

    /** Made on first use and not in a static initialiser, where a native image would freeze it. */
    private static volatile @Nullable SipHashKey processKey;

    final SipHashKey key;

    // The key's own halves, which it does not show.
    final long k0;
    final long k1;

    private TableSecret(long k0, long k1) {
        this.key = SipHashKey.of(k0, k1).withRounds(1, 3);
        this.k0 = k0;
        this.k1 = k1;
    }

    static TableSecret next() {
        SipHashKey root = processKey;
        if (root == null) {
            root = SipHashKey.random();
            processKey = root; // Threads may race to here; any of their keys will do.
        }
        long n = COUNTER.getAndAdd(2);
        return new TableSecret(root.hashLong(n), root.hashLong(n + 1));
    }
}
