package dev.siphash;

import org.jspecify.annotations.Nullable;

/**
 * Describes a value to a {@link Sink}, field by field, so that it can be hashed.
 *
 * <pre>{@code
 * Funnel<java.time.LocalDate> byDay = (date, sink) -> sink.putLong(date.toEpochDay());
 * long hash = SipHashKey.random().hash(java.time.LocalDate.of(2012, 6, 20), byDay);
 * }</pre>
 *
 * <p>For a hash table, equal values must make the same calls, and unequal values should make different ones. Never put
 * a {@code hashCode()}: values that collide in it would collide under every key.
 *
 * @param <T> the type of value
 */
@FunctionalInterface
@SuppressWarnings("exports") // Users need not have JSpecify.
public interface Funnel<T extends @Nullable Object> {
    /**
     * Puts the parts of a value.
     *
     * @param value the value
     * @param sink takes the parts, and is valid only until this call returns
     */
    void funnel(T value, Sink sink);

    /**
     * {@return the funnel for common value types} Values give the same bytes exactly when they are {@code equals}.
     *
     * <p>It takes null, {@code String}, the boxed primitives, {@code UUID}, enums, {@code BigInteger},
     * {@code BigDecimal}, {@code ByteBuffer}, {@code InetAddress} and {@code InetSocketAddress}. Nested up to 256 deep,
     * it also takes {@code Optional}, any {@code List}, {@code Map.Entry}, and records that keep the compiler's
     * {@code equals} and {@code hashCode}. A record in a named module must be in a package open to {@code dev.siphash},
     * or be public in an exported one. Anything else throws {@link IllegalArgumentException}.
     *
     * <p><b>Its bytes may change between releases.</b> Write a funnel of your own for hashes that you store or send.
     */
    static Funnel<@Nullable Object> standard() {
        return StandardFunnel.INSTANCE;
    }
}
