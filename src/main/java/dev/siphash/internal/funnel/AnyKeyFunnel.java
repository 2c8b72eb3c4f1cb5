package dev.siphash.internal.funnel;

import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a table for any key hashes: a key's {@code hashCode}, and then what a funnel puts. Wherever the standard funnel
 * meets an <i>opaque</i> part, one whose contents are not known to decide its equality, that puts its {@code hashCode}.
 *
 * <p>This must never reach a user, since a tag over a {@code hashCode} could be forged.
 */
public final class AnyKeyFunnel extends Shortcut {
    private final Funnel<Object> funnel;
    private final Consumer<Class<?>> onOpaque;

    /** Tells {@code onOpaque} the class of each opaque part. */
    public AnyKeyFunnel(Funnel<Object> funnel, Consumer<Class<?>> onOpaque) {
        this.funnel = funnel;
        this.onOpaque = onOpaque;
    }

    /** Takes what this funnel threw. If a key's own code threw it, throws it again. */
    public static void rethrowIfFromTheKey(Exception thrown) {
        if (thrown instanceof KeyFault fault) {
            throw fault.original;
        }
    }

    @Override
    void put(@Nullable Object key, Framer out) {
        out.putInt(hashCodeOf(requireNonNull(key)));
        out.anyKey = this;
        try {
            out.describe(key, funnel);
        } finally {
            out.anyKey = null;
        }
    }

    void putOpaque(Object part, Framer out) {
        onOpaque.accept(part.getClass());
        // Its owner may compare an array by identity or by contents, so neither can be put.
        out.markedInt(Kind.UNSUPPORTED, part.getClass().isArray() ? 0 : hashCodeOf(part));
    }

    static boolean isOpaque(Kind kind, Object part) {
        try {
            return Equality.isOwn(kind, part);
        } catch (RuntimeException e) {
            throw new KeyFault(e);
        }
    }

    private static int hashCodeOf(Object value) {
        try {
            return value.hashCode();
        } catch (RuntimeException e) {
            throw new KeyFault(e);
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
