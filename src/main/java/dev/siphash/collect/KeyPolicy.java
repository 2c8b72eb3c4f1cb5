package dev.siphash.collect;

import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import dev.siphash.SipHashKey;
import dev.siphash.internal.funnel.AnyKeyFunnel;
import dev.siphash.internal.funnel.FlatRecords;
import dev.siphash.internal.funnel.Lookups;
import dev.siphash.internal.funnel.QuickKeys;
import dev.siphash.internal.funnel.UnsupportedValueException;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a collection knows of its keys: how to hash one, when two are the same, which may be placed by
 * {@code hashCode}, and how to say so in a stream. It is immutable and holds no secret, so a copy shares it.
 */
final class KeyPolicy {
    /** What {@link #hashToFind} returns for a key that the collection cannot hold. A hash is never negative. */
    static final int UNSUPPORTED = -1;

    static final KeyPolicy STANDARD = new KeyPolicy(Kind.STANDARD, Funnel.standard());
    static final KeyPolicy ASCII_CASE = new KeyPolicy(Kind.ASCII_CASE, new AsciiCase());
    static final KeyPolicy ANY_KEY = new KeyPolicy(Kind.ANY_KEY, Funnel.standard());

    // The commonest keys skip the framing. These masks keep apart two of them that have the same bytes.
    private static final int STRING_MASK = 0x55555555;
    private static final int LONG_MASK = 0x33333333;
    private static final int INTEGER_MASK = 0x0f0f0f0f;

    private enum Kind {
        STANDARD(0),
        ASCII_CASE(1),
        OWN_FUNNEL(2),
        ANY_KEY(3),
        ANY_KEY_OWN_FUNNEL(4);

        /** Stored streams hold this, so it cannot change. */
        final int stored;

        Kind(int stored) {
            this.stored = stored;
        }
    }

    private final Kind kind;
    private final boolean takesAnyKey;

    /** As it was given. */
    private final Funnel<Object> funnel;

    /** Gives the same bytes for each key that the collection takes, and seldom throws for any other. */
    private final Funnel<Object> tolerant;

    @SuppressWarnings("unchecked") // A key of another type ends in a ClassCastException, which lookups expect.
    private KeyPolicy(Kind kind, Funnel<?> funnel) {
        this.kind = kind;
        this.funnel = (Funnel<Object>) requireNonNull(funnel, "funnel");
        this.takesAnyKey = kind == Kind.ANY_KEY || kind == Kind.ANY_KEY_OWN_FUNNEL;
        this.tolerant = takesAnyKey ? new AnyKeyFunnel(this.funnel, type -> {}) : Lookups.lenient(this.funnel);
    }

    /** The policy that refuses a key which the funnel cannot take. */
    static KeyPolicy strict(Funnel<?> funnel) {
        return funnel == Funnel.standard() ? STANDARD : new KeyPolicy(Kind.OWN_FUNNEL, funnel);
    }

    /** The policy that takes every key, and has the funnel tell apart as many as it can. */
    static KeyPolicy anyKey(Funnel<?> funnel) {
        return funnel == Funnel.standard() ? ANY_KEY : new KeyPolicy(Kind.ANY_KEY_OWN_FUNNEL, funnel);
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
        return source instanceof KeyView view ? view.policy() : ANY_KEY;
    }

    static KeyPolicy read(ObjectInputStream in) throws IOException, ClassNotFoundException {
        int stored = in.readByte();
        if (stored == Kind.STANDARD.stored) {
            return STANDARD;
        }
        if (stored == Kind.ASCII_CASE.stored) {
            return ASCII_CASE;
        }
        if (stored == Kind.ANY_KEY.stored) {
            return ANY_KEY;
        }
        boolean isStrict = stored == Kind.OWN_FUNNEL.stored;
        if ((isStrict || stored == Kind.ANY_KEY_OWN_FUNNEL.stored) && in.readObject() instanceof Funnel<?> funnel) {
            return isStrict ? strict(funnel) : anyKey(funnel);
        }
        throw new InvalidObjectException("The stream has no funnel where one belongs");
    }

    void write(ObjectOutputStream out) throws IOException {
        out.writeByte(kind.stored);
        if (kind == Kind.OWN_FUNNEL || kind == Kind.ANY_KEY_OWN_FUNNEL) {
            out.writeObject(funnel);
        }
    }

    boolean takesAnyKey() {
        return takesAnyKey;
    }

    /** Whether some keys may be placed by their {@code hashCode}. */
    boolean trustsHashCodes() {
        return takesAnyKey || kind == Kind.STANDARD;
    }

    /** Whether keys of this class may be. */
    boolean trustsHashCodeOf(Class<?> type) {
        return takesAnyKey || (kind == Kind.STANDARD && QuickKeys.isQuick(type));
    }

    /** Whether two objects are one key. */
    boolean isSame(Object wanted, @Nullable Object stored) {
        return wanted == stored
                || wanted.equals(stored)
                || (kind == Kind.ASCII_CASE && AsciiCase.differOnlyInCase(wanted, stored));
    }

    /** Whether two keys with one hash count towards one limit. The hash of a full group can be met by chance. */
    boolean areAlike(@Nullable Object a, @Nullable Object b) {
        return !takesAnyKey || Objects.hashCode(a) == Objects.hashCode(b);
    }

    /**
     * Whether {@code removeAll} and {@code retainAll} may ask their argument what it contains. A list would be searched
     * once for each element, and another set would not know which spellings this one takes as the same.
     */
    boolean mayAsk(Collection<?> others) {
        return others instanceof Set && kind != Kind.ASCII_CASE;
    }

    /** The keyed hash of a key under a strict policy, with all 32 bits. Throws what the funnel does. */
    int hash(TableSecret secret, Object key) {
        return hash(secret, key, funnel);
    }

    /** The keyed hash of a key that may be about to be added. */
    int hashToStore(TableSecret secret, Object key) {
        if (takesAnyKey) {
            return hashAnyKey(secret, key);
        }
        try {
            return hash(secret, key, funnel) >>> 1;
        } catch (UnsupportedValueException e) {
            throw e.orElse("Or make the table with forAnyKey(), which takes every key that HashMap does");
        }
    }

    /** As {@link #hashToStore}, for lookups, which may pass any object. */
    int hashToFind(TableSecret secret, Object key) {
        if (takesAnyKey) {
            return hashAnyKey(secret, key);
        }
        if (kind == Kind.ASCII_CASE && !(key instanceof String)) {
            return UNSUPPORTED;
        }
        try {
            return hash(secret, key, tolerant) >>> 1;
        } catch (UnsupportedValueException | ClassCastException e) {
            return UNSUPPORTED;
        }
    }

    /** The refusal of a key. It names the classes in the key that the funnel does not know, or else the key's own. */
    TooManyCollisionsException tooManyLike(Object key) {
        Set<Class<?>> opaque = new LinkedHashSet<>();
        Exception failure = null;
        try {
            SipHashKey.of(0, 0).hash(key, new AnyKeyFunnel(funnel, opaque::add));
        } catch (Exception e) {
            failure = e;
        }
        opaque.removeIf(Class::isArray);
        return new TooManyCollisionsException(
                key.getClass(), opaque.isEmpty() ? Set.of(key.getClass()) : opaque, failure);
    }

    /**
     * A key that the funnel fails on is placed by its {@code hashCode} alone, as every equal key will be. It may have
     * come in while the table was quick, and would otherwise stop it from ever turning.
     */
    private int hashAnyKey(TableSecret secret, Object key) {
        try {
            return hash(secret, key, tolerant) >>> 1;
        } catch (Exception e) { // Checked ones too, which a funnel in Kotlin can throw.
            AnyKeyFunnel.rethrowIfFromTheKey(e);
            return (int) secret.key.hashInt(key.hashCode()) >>> 1;
        }
    }

    private int hash(TableSecret secret, Object key, Funnel<Object> parts) {
        if (kind == Kind.STANDARD || kind == Kind.ANY_KEY) {
            if (key instanceof String text) {
                return (int) secret.key.hashUtf8(text) ^ STRING_MASK;
            }
            if (key instanceof Long number) {
                return (int) secret.key.hashLong(number) ^ LONG_MASK;
            }
            if (key instanceof Integer number) {
                return (int) secret.key.hashInt(number) ^ INTEGER_MASK;
            }
            if (key instanceof Record) {
                FlatRecords records = takesAnyKey ? FlatRecords.FOR_ANY_KEY : FlatRecords.STRICT;
                long hash = records.hash(secret.k0, secret.k1, key);
                if (hash != FlatRecords.NOT_FLAT) {
                    return (int) hash;
                }
            }
        }
        return (int) secret.key.hash(key, parts);
    }

    /** The key set of one of our maps. */
    interface KeyView {
        KeyPolicy policy();
    }
}
