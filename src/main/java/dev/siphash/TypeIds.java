package dev.siphash;

/** A number that stands for the name of a record or enum class, and is quicker to hash than the name. */
final class TypeIds {
    private static final ClassValue<Long> IDS = new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
            return SipHashKey.of(0, 0).hashUtf8(type.getName()); // No secret is needed: attackers do not name classes.
        }
    };

    private TypeIds() {}

    static long of(Class<?> type) {
        return IDS.get(type);
    }
}
