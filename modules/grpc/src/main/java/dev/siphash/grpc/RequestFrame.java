package dev.siphash.grpc;

import dev.siphash.auth.Exchange;
import dev.siphash.grpc.Attempts.Attempt;
import io.grpc.Drainable;
import io.grpc.KnownLength;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A frame on its way to one attempt. It is sealed only when the transport reads it, since until then the attempt is
 * unknown, and may not have been signed.
 *
 * <p>A network transport tells the attempt's tracer of a message, and at once drains it on the same thread. The
 * in-process transport leaves it for the server to read. It then goes to the attempt that was newest when it was made,
 * which is the right one unless several are open at once.
 */
final class RequestFrame extends InputStream implements KnownLength, Drainable {
    private final Attempts attempts;
    private final @Nullable Attempt newestWhenMade;
    private final byte[] payload;
    private @Nullable ByteArrayInputStream sealed;

    RequestFrame(Attempts attempts, byte[] payload) {
        this.attempts = attempts;
        this.newestWhenMade = attempts.newest();
        this.payload = payload;
    }

    @Override
    public int available() {
        return sealed != null ? sealed.available() : payload.length + Protocol.FRAME_OVERHEAD;
    }

    @Override
    public int drainTo(OutputStream target) throws IOException {
        Attempt writing = attempts.takeWriting();
        return (int) sealedFor(writing != null ? writing : newestWhenMade).transferTo(target);
    }

    @Override
    public int read() {
        return sealedFor(newestWhenMade).read();
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        return sealedFor(newestWhenMade).read(target, offset, length);
    }

    private ByteArrayInputStream sealedFor(@Nullable Attempt attempt) {
        if (sealed == null) {
            sealed = new ByteArrayInputStream(seal(attempt == null ? null : attempt.exchange()));
        }
        return sealed;
    }

    private byte[] seal(@Nullable Exchange exchange) {
        if (exchange != null) {
            return exchange.seal(payload);
        }
        if (attempts.signingFailure() != null) {
            return new byte[available()]; // Filler, until the server's refusal arrives.
        }
        throw new IllegalStateException("A request was serialized before its call had a connection: "
                + "put GrpcAuth.client nearer to the channel than the interceptor that did so");
    }
}
