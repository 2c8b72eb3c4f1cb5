package dev.siphash.http;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A reply had no proof, had a wrong one, or was too long to check. A server's refusal and a proxy's error have none.
 * Anyone on the way could have sent it, so the request may have been served all the same.
 */
public final class UnverifiedReplyException extends IOException {
    private static final long serialVersionUID = 1;

    /** The status that the reply claimed. */
    private final int status;

    UnverifiedReplyException(int status, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    /** {@return the status that the reply claimed} It is fit for logs, and for choosing whether to try again. */
    public int status() {
        return status;
    }
}
