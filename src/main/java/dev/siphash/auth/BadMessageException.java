package dev.siphash.auth;

import java.security.GeneralSecurityException;

/**
 * A {@link MacChannel} refused a greeting or a frame, and is as it was before. Since an attacker can cause these at
 * will, they have no stack trace, and their text holds nothing of the refused message.
 */
public final class BadMessageException extends GeneralSecurityException {
    private static final long serialVersionUID = 1;

    /** Why a message was refused. The checks run in this order, so the last three concern genuine messages only. */
    public enum Reason {
        /** A frame is too short, or a greeting has the wrong length or version. */
        MALFORMED("The message has the wrong length or version"),
        /** The key id is not in the ring: it has been retired, has yet to be added, or was changed on the way. */
        UNKNOWN_KEY("The key id is not in the ring"),
        /** The message was changed, or made for another secret, purpose, channel or direction. */
        WRONG_TAG("The tag is wrong: the message was changed, or made for another secret, purpose or channel"),
        /** A client was greeted by a client, or a server by a server. */
        WRONG_ROLE("The greeting is from the same role: one end must be the client and the other the server"),
        /** A frame with this sequence number has already been opened. */
        REPLAYED("The frame has already been opened"),
        /** The frame came earlier or later than the channel's {@link MacChannel.Delivery} allows. */
        OUT_OF_ORDER("The frame is too far out of order");

        private final String text;

        Reason(String text) {
            this.text = text;
        }
    }

    /** Why the message was refused. */
    private final Reason reason;

    // Each refusal gets its own instance, as a shared one could not be kept from addSuppressed, which is final.
    BadMessageException(Reason reason) {
        super(reason.text);
        this.reason = reason;
    }

    /** {@return why the message was refused} It is for logs and counters, and need not be told to the sender. */
    public Reason reason() {
        return reason;
    }

    /** {@return this exception, with no stack trace recorded} */
    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It touches no state.
    public Throwable fillInStackTrace() {
        return this;
    }
}
