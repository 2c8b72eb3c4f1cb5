package dev.siphash.internal.funnel;

import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import org.jspecify.annotations.Nullable;

/**
 * What a table hashes of a key: what its funnel puts, but wherever the standard funnel meets a part that {@link
 * Equality} will not let it look inside, that <i>opaque</i> part's {@code hashCode}.
 *
 * <p>This must never reach a user, since a tag over a {@code hashCode} could be forged.
 */
public class KeyFunnel extends Shortcut {
    /** What becomes of a part whose class the standard funnel does not take. */
    public enum Unknown {
        /** It is opaque. The whole key's {@code hashCode} is put first, in case the funnel says little. */
        TAKEN,
        REFUSED,
        /** It gets a marker that no stored key has, since an exception would make a miss slow. */
        ABSENT
    }

    private final Funnel<Object> funnel;
    private final Unknown unknown;

    public KeyFunnel(Funnel<Object> funnel, Unknown unknown) {
        this.funnel = funnel;
        this.unknown = unknown;
    }

    /** Takes what this funnel threw. If a key's own {@code hashCode} threw it, throws it again. */
    public static void rethrowIfFromTheKey(Exception thrown) {
        if (thrown instanceof KeyFault fault) {
            throw fault.original;
        }
    }

    /** Called for each part that is in doubt. */
    protected void onDoubt() {}

    /** Called for each opaque part. It is odd if it is in doubt and does not act as a plain one would. */
    protected void onOpaque(Class<?> type, boolean isOdd) {}

    /** Whether a part that ignores order is odd. A table's hash has it go by contents, to find an equal plain one. */
    protected boolean isWary() {
        return false;
    }

    @Override
    final void put(@Nullable Object value, Framer out) {
        Object key = requireNonNull(value);
        if (unknown == Unknown.TAKEN) {
            out.putInt(hashCodeOf(key));
        }
        out.table = this;
        try {
            out.describe(key, funnel);
        } finally {
            out.table = null;
        }
    }

    /** Returns false, with nothing put, if the part is to be put by its contents. */
    final boolean putIfOpaque(Kind kind, Object part, Framer out) {
        Equality equality = Equality.of(part.getClass());
        boolean isOdd = false;
        if (equality == Equality.IN_DOUBT) {
            onDoubt();
            isOdd = !Equality.looksPlain(kind, part) || (isWary() && Equality.ignoresOrder(kind, part));
        }
        boolean isOpaque = isOdd || equality == Equality.OWN;
        if (isOpaque) {
            putOpaque(part, isOdd, out);
        }
        return isOpaque;
    }

    /** Returns false, with nothing put, if the part is to be refused. */
    final boolean putUnknown(Object part, Framer out) {
        if (unknown == Unknown.TAKEN) {
            putOpaque(part, false, out);
        } else if (unknown == Unknown.ABSENT) {
            out.mark(Kind.UNSUPPORTED);
        }
        return unknown != Unknown.REFUSED;
    }

    private void putOpaque(Object part, boolean isOdd, Framer out) {
        onOpaque(part.getClass(), isOdd);
        // Its owner may compare an array by identity or by contents, so neither can be put.
        out.markedInt(Kind.OPAQUE, part.getClass().isArray() ? 0 : hashCodeOf(part));
    }

    private int hashCodeOf(Object value) {
        try {
            return value.hashCode();
        } catch (RuntimeException e) {
            throw unknown == Unknown.TAKEN ? new KeyFault(e) : e;
        }
    }

    /** Tells an exception of the key's from one of the funnel's. */
    private static final class KeyFault extends RuntimeException {
        private static final long serialVersionUID = 1;

        final RuntimeException original;

        KeyFault(RuntimeException original) {
            super(null, original, false, false);
            this.original = original;
        }
    }
}
