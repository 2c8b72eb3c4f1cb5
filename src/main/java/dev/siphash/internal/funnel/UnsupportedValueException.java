package dev.siphash.internal.funnel;

/** A value that cannot be hashed. It has its own type so that a lookup can tell it from a fault in a user's funnel. */
public final class UnsupportedValueException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final boolean isAboutAType;

    UnsupportedValueException(String message) {
        super(message);
        isAboutAType = false;
    }

    public UnsupportedValueException(Class<?> type, String reason) {
        super("Cannot hash " + type.getTypeName() + ": " + reason);
        isAboutAType = true;
    }

    /** This refusal, with one more way out if it was for a type and not for a size. */
    public UnsupportedValueException orElse(String advice) {
        return isAboutAType ? new UnsupportedValueException(getMessage() + ". " + advice) : this;
    }
}
