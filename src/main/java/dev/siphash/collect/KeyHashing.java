package dev.siphash.collect;

import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import dev.siphash.SipHashKey;
import dev.siphash.internal.funnel.Lookups;
import dev.siphash.internal.funnel.UnsupportedValueException;
import java.util.Collection;
import java.util.Set;

/** How every collection here turns a key into a hash. */
final class KeyHashing {
    /** What {@link #hashToFind} returns for a key that no collection could hold. No {@code int} equals it. */
    static final long UNSUPPORTED = Long.MIN_VALUE;

    static final Funnel<Object> STANDARD = Funnel.standard();

    // The commonest keys skip the framing. These masks keep apart two of them that have the same bytes.
    private static final int STRING_MASK = 0x55555555;
    private static final int LONG_MASK = 0x33333333;
    private static final int INTEGER_MASK = 0x0f0f0f0f;

    private KeyHashing() {}

    static int hash(SipHashKey secret, Funnel<Object> funnel, Object key) {
        return hash(secret, funnel, funnel == STANDARD, key);
    }

    private static int hash(SipHashKey secret, Funnel<Object> funnel, boolean isStandard, Object key) {
        if (isStandard) {
            if (key instanceof String text) {
                return (int) secret.hashUtf8(text) ^ STRING_MASK;
            }
            if (key instanceof Long number) {
                return (int) secret.hashLong(number) ^ LONG_MASK;
            }
            if (key instanceof Integer number) {
                return (int) secret.hashInt(number) ^ INTEGER_MASK;
            }
        }
        return (int) secret.hash(key, funnel);
    }

    /** As {@link #hash}, for lookups, which may pass any object. */
    static long hashToFind(SipHashKey secret, Funnel<Object> funnel, Object key) {
        if (funnel == AsciiCase.FUNNEL && !(key instanceof String)) {
            return UNSUPPORTED;
        }
        try {
            return hash(secret, Lookups.lenient(funnel), funnel == STANDARD, key);
        } catch (UnsupportedValueException | ClassCastException e) {
            return UNSUPPORTED;
        }
    }

    @SuppressWarnings("unchecked") // A key of another type ends in the ClassCastException that hashToFind expects.
    static Funnel<Object> erase(Funnel<?> funnel) {
        return (Funnel<Object>) requireNonNull(funnel, "funnel");
    }

    /** The funnel for a copy of a map or collection. */
    static Funnel<Object> funnelOf(Object source) {
        if (source instanceof SipHashMap<?, ?> map) {
            return map.table.funnel;
        }
        if (source instanceof SipHashSet<?> set) {
            return set.table.funnel;
        }
        if (source instanceof ConcurrentSipHashMap<?, ?> map) {
            return map.placement.funnel;
        }
        return source instanceof KeyView view ? view.funnel() : STANDARD;
    }

    /**
     * Whether {@code removeAll} and {@code retainAll} may ask their argument what it contains. A list would be searched
     * once for each element, and another set would not know which spellings this one takes as the same.
     */
    static boolean mayAsk(Collection<?> others, Funnel<Object> funnel) {
        return others instanceof Set && funnel != AsciiCase.FUNNEL;
    }

    static int checkExpectedSize(int expectedSize) {
        if (expectedSize < 0) {
            throw new IllegalArgumentException("The expected size is negative: " + expectedSize);
        }
        return expectedSize;
    }

    /** The key set of one of our maps. */
    interface KeyView {
        Funnel<Object> funnel();
    }
}
