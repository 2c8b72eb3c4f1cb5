package dev.siphash.grpc;

import dev.siphash.auth.Exchange;
import java.io.InputStream;
import java.util.IdentityHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One message or marker that a client sends, with its frame in each exchange. Attempts that share an exchange need the
 * same frame, so it is kept here, for just as long as gRPC keeps this for another attempt.
 */
final class Request {
    private final Attempts attempts;
    private final Supplier<byte[]> serializer;
    private final IdentityHashMap<Exchange, byte[]> frames = new IdentityHashMap<>(1);
    private byte @Nullable [] payload;

    Request(Attempts attempts, Supplier<byte[]> serializer) {
        this.attempts = attempts;
        this.serializer = serializer;
    }

    /** gRPC calls this once for each attempt. */
    InputStream stream() {
        return new RequestFrame(attempts, this, payload().length);
    }

    byte[] frameIn(Exchange exchange) {
        byte[] bytes = payload();
        // An attempt that has failed can still be writing while its retry does, and only one thread may seal.
        synchronized (attempts) {
            return frames.computeIfAbsent(exchange, sealer -> sealer.seal(bytes));
        }
    }

    private synchronized byte[] payload() {
        if (payload == null) {
            payload = serializer.get();
        }
        return payload;
    }
}
