package dev.siphash.collect;

import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import dev.siphash.SipHashKey;
import dev.siphash.internal.funnel.Lookups;
import dev.siphash.internal.funnel.QuickKeys;
import dev.siphash.internal.funnel.UnsupportedValueException;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a collection knows of its keys: how to hash one, when two are the same, which may be placed by
 * {@code hashCode}, and how to say so in a stream. It is immutable and holds no secret, so a copy shares it.
 */
final class KeyPolicy {
    /** What {@link #hashToFind} returns for a key that the collection cannot hold. No {@code int} equals it. */
    static final long UNSUPPORTED = Long.MIN_VALUE;

    static final KeyPolicy STANDARD = new KeyPolicy(Kind.STANDARD, Funnel.standard());
    static final KeyPolicy ASCII_CASE = new KeyPolicy(Kind.ASCII_CASE, new AsciiCase());

    // The commonest keys skip the framing. These masks keep apart two of them that have the same bytes.
    private static final int STRING_MASK = 0x55555555;
    private static final int LONG_MASK = 0x33333333;
    private static final int INTEGER_MASK = 0x0f0f0f0f;

    private enum Kind {
        STANDARD(0),
        ASCII_CASE(1),
        OWN_FUNNEL(2);

        /** Stored streams hold this, so it cannot change. */
        final int stored;

        Kind(int stored) {
            this.stored = stored;
        }
    }

    private final Kind kind;
    private final Funnel<Object> funnel;

    @SuppressWarnings("unchecked") // A key of another type ends in a ClassCastException, which lookups expect.
    private KeyPolicy(Kind kind, Funnel<?> funnel) {
        this.kind = kind;
        this.funnel = (Funnel<Object>) requireNonNull(funnel, "funnel");
    }

    /** The policy that refuses a key which the funnel cannot take. */
    static KeyPolicy strict(Funnel<?> funnel) {
        return funnel == Funnel.standard() ? STANDARD : new KeyPolicy(Kind.OWN_FUNNEL, funnel);
    }

    /** The policy for a copy of a map or collection. */
    static KeyPolicy of(Object source) {
        if (source instanceof SipHashMap<?, ?> map) {
            return map.table.policy;
        }
        if (source instanceof SipHashSet<?> set) {
            return set.table.policy;
        }
        if (source instanceof ConcurrentSipHashMap<?, ?> map) {
            return map.placement.policy;
        }
        return source instanceof KeyView view ? view.policy() : STANDARD;
    }

    static KeyPolicy read(ObjectInputStream in) throws IOException, ClassNotFoundException {
        int stored = in.readByte();
        if (stored == Kind.STANDARD.stored) {
            return STANDARD;
        }
        if (stored == Kind.ASCII_CASE.stored) {
            return ASCII_CASE;
        }
        if (stored == Kind.OWN_FUNNEL.stored && in.readObject() instanceof Funnel<?> funnel) {
            return strict(funnel);
        }
        throw new InvalidObjectException("The stream has no funnel where one belongs");
    }

    void write(ObjectOutputStream out) throws IOException {
        out.writeByte(kind.stored);
        if (kind == Kind.OWN_FUNNEL) {
            out.writeObject(funnel);
        }
    }

    /** Whether any key may be placed by its {@code hashCode}. */
    boolean trustsHashCodes() {
        return kind == Kind.STANDARD;
    }

    /** Whether keys of this class may be. */
    boolean trustsHashCodeOf(Class<?> type) {
        return kind == Kind.STANDARD && QuickKeys.isQuick(type);
    }

    /** Whether two objects are one key. */
    boolean isSame(Object wanted, @Nullable Object stored) {
        return wanted == stored
                || wanted.equals(stored)
                || (kind == Kind.ASCII_CASE && AsciiCase.differOnlyInCase(wanted, stored));
    }

    /**
     * Whether {@code removeAll} and {@code retainAll} may ask their argument what it contains. A list would be searched
     * once for each element, and another set would not know which spellings this one takes as the same.
     */
    boolean mayAsk(Collection<?> others) {
        return others instanceof Set && kind != Kind.ASCII_CASE;
    }

    /** The keyed hash of a key. Throws what the funnel does. */
    int hash(SipHashKey secret, Object key) {
        return hash(secret, key, funnel);
    }

    /** As {@link #hash}, for lookups, which may pass any object. */
    long hashToFind(SipHashKey secret, Object key) {
        if (kind == Kind.ASCII_CASE && !(key instanceof String)) {
            return UNSUPPORTED;
        }
        try {
            return hash(secret, key, Lookups.lenient(funnel));
        } catch (UnsupportedValueException | ClassCastException e) {
            return UNSUPPORTED;
        }
    }

    private int hash(SipHashKey secret, Object key, Funnel<Object> parts) {
        if (kind == Kind.STANDARD) {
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
        return (int) secret.hash(key, parts);
    }

    /** The key set of one of our maps. */
    interface KeyView {
        KeyPolicy policy();
    }
}
