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
    private final Request request;
    private final int frameLength;
    private boolean sentFirstByte;
    private @Nullable ByteArrayInputStream sealed;

    RequestFrame(Attempts attempts, Request request, int payloadLength) {
        this.attempts = attempts;
        this.newestWhenMade = attempts.newest();
        this.request = request;
        this.frameLength = payloadLength + Protocol.FRAME_OVERHEAD;
    }

    @Override
    public int available() {
        return (sentFirstByte ? 0 : 1) + (sealed != null ? sealed.available() : frameLength);
    }

    @Override
    public int drainTo(OutputStream target) throws IOException {
        int length = available();
        Attempt writing = attempts.takeWriting();
        if (!sentFirstByte) {
            target.write(read());
        }
        sealedFor(writing != null ? writing : newestWhenMade).transferTo(target);
        return length;
    }

    @Override
    public int read() {
        if (sentFirstByte) {
            return sealedFor(newestWhenMade).read();
        }
        sentFirstByte = true;
        return Protocol.NOT_PROTOBUF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return sentFirstByte
                ? sealedFor(newestWhenMade).read(target, offset, length)
                : super.read(target, offset, Math.min(length, 1));
    }

    private ByteArrayInputStream sealedFor(@Nullable Attempt attempt) {
        if (sealed == null) {
            sealed = new ByteArrayInputStream(seal(attempt == null ? null : attempt.exchange()));
        }
        return sealed;
    }

    private byte[] seal(@Nullable Exchange exchange) {
        if (exchange != null) {
            return request.frameIn(exchange);
        }
        if (attempts.signingFailure() != null) {
            return new byte[frameLength]; // Filler, until the server's refusal arrives.
        }
        throw new IllegalStateException("A request was serialized before its call had a connection: "
                + "put GrpcAuth.client nearer to the channel than the interceptor that did so");
    }
}
