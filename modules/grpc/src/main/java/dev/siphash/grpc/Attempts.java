package dev.siphash.grpc;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.RequestAuth;
import io.grpc.Attributes;
import io.grpc.ClientStreamTracer;
import io.grpc.Metadata;
import org.jspecify.annotations.Nullable;

/**
 * The attempts of one call, each with an exchange of its own.
 *
 * <p>gRPC retries and hedges below the interceptors. It marshals each message again for each attempt, but tells neither
 * a marshaller nor a listener which attempt it is serving. Only a tracer belongs to one attempt. So the tracer signs,
 * notes which thread is about to write a message for it, and labels the metadata that comes back. If any of that named
 * the wrong attempt, a tag would fail: it could not let a forgery in.
 */
final class Attempts extends ClientStreamTracer.Factory {
    /** Goes from a tracer to the call's listener, and never over the network. */
    private static final Metadata.Key<String> LABEL =
            Metadata.Key.of("siphash-attempt", Metadata.ASCII_STRING_MARSHALLER);

    private final RequestAuth auth;
    private final String target;
    private volatile @Nullable Attempt newest;
    private volatile @Nullable RuntimeException signingFailure;

    Attempts(RequestAuth auth, String target) {
        this.auth = auth;
        this.target = target;
    }

    @Override
    public synchronized ClientStreamTracer newClientStreamTracer(ClientStreamTracer.StreamInfo info, Metadata headers) {
        Attempt attempt = new Attempt(newest);
        newest = attempt;
        return attempt;
    }

    @Nullable
    Attempt newest() {
        return newest;
    }

    /** What the ring's supplier or the clock threw, if an attempt could not be signed. */
    @Nullable
    RuntimeException signingFailure() {
        return signingFailure;
    }

    /** The attempt for which this thread has just begun to write a message. Answers once for each message. */
    @Nullable
    Attempt takeWriting() {
        for (Attempt attempt = newest; attempt != null; attempt = attempt.previous) {
            if (Thread.currentThread().equals(attempt.writer)) {
                attempt.writer = null;
                return attempt;
            }
        }
        return null;
    }

    /** The exchange of the attempt on which these headers or trailers arrived. Removes their label. */
    @Nullable
    Exchange takeReceiver(Metadata metadata) {
        String label = metadata.get(LABEL);
        metadata.discardAll(LABEL);
        for (Attempt attempt = newest; attempt != null; attempt = attempt.previous) {
            Exchange exchange = attempt.exchange;
            if (exchange != null && exchange.header().equals(label)) {
                return exchange;
            }
        }
        return null;
    }

    final class Attempt extends ClientStreamTracer {
        private final @Nullable Attempt previous;
        private volatile @Nullable Exchange exchange;
        private volatile @Nullable Thread writer;

        private Attempt(@Nullable Attempt previous) {
            this.previous = previous;
        }

        /** Null until the attempt has a connection, or if it could not be signed. */
        @Nullable
        Exchange exchange() {
            return exchange;
        }

        /** Signs only now that there is a connection, so that waiting for one does not age the header. */
        @Override
        public void streamCreated(Attributes transport, Metadata headers) {
            try {
                exchange = Protocol.signCall(auth, target, headers);
            } catch (RuntimeException e) {
                // Thrown from here, it would leave the call hanging. Unsigned, the call is refused, and so ends.
                signingFailure = e;
            }
        }

        @Override
        public void outboundMessage(int number) {
            writer = Thread.currentThread();
        }

        @Override
        public void inboundHeaders(Metadata headers) {
            label(headers);
        }

        @Override
        public void inboundTrailers(Metadata trailers) {
            label(trailers);
        }

        private void label(Metadata metadata) {
            metadata.discardAll(LABEL);
            Exchange signed = exchange;
            if (signed != null) {
                metadata.put(LABEL, signed.header());
            }
        }
    }
}
