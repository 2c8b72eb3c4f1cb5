package dev.siphash.internal.funnel;

/** A value that cannot be hashed. It has its own type so that a lookup can tell it from a fault in a user's funnel. */
public final class UnsupportedValueException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public UnsupportedValueException(String message) {
        super(message);
    }

    public UnsupportedValueException(Class<?> type, String reason) {
        this("Cannot hash " + type.getTypeName() + ": " + reason);
    }
}
