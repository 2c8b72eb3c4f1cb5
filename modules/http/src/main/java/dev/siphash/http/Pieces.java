package dev.siphash.http;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Joins the pieces of a body. A short one comes in one piece, which is then not copied. */
final class Pieces {
    private byte[] first = Protocol.NO_BODY;

    /** Not a list, since one of one-byte pieces would take far more memory than a limit counts. */
    private @Nullable ByteArrayOutputStream joined;

    /** Keeps the array. */
    void add(byte[] piece) {
        if (first.length == 0) {
            first = piece;
            return;
        }
        if (joined == null) {
            joined = new ByteArrayOutputStream();
            joined.writeBytes(first);
        }
        joined.writeBytes(piece);
    }

    int length() {
        return joined == null ? first.length : joined.size();
    }

    byte[] whole() {
        return joined == null ? first : joined.toByteArray();
    }
}
