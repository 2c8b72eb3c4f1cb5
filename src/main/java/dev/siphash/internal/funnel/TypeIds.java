package dev.siphash.internal.funnel;

import dev.siphash.SipHashKey;

/** A number that stands for the name of a class, and is quicker to hash than the name. */
final class TypeIds extends ClassValue<Long> {
    private static final TypeIds IDS = new TypeIds();

    private TypeIds() {}

    static long of(Class<?> type) {
        return IDS.get(type);
    }

    @Override
    protected Long computeValue(Class<?> type) {
        return SipHashKey.of(0, 0).hashUtf8(type.getName()); // No secret is needed: attackers do not name classes.
    }
}
