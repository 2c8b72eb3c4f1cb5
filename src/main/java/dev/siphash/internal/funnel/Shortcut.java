package dev.siphash.internal.funnel;

import dev.siphash.Funnel;
import dev.siphash.Sink;
import org.jspecify.annotations.Nullable;

/**
 * This package's way from a {@link Sink} to its framer. Given one of these, {@link Framer#put} hands itself over, and
 * puts nothing around the value. So no user may ever get hold of one.
 */
abstract class Shortcut implements Funnel<@Nullable Object> {
    abstract void put(@Nullable Object value, Framer out);

    @Override
    public final void funnel(@Nullable Object value, Sink sink) {
        sink.put(value, this);
    }
}
