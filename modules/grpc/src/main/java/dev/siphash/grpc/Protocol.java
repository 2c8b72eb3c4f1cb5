package dev.siphash.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RequestAuth;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;

/** What client and server agree on: how a call maps to an {@link Exchange}. docs/grpc.md specifies it. */
final class Protocol {
    /** How much longer a frame is than its payload. */
    static final int FRAME_OVERHEAD = 48;

    // In a stream of requests, a frame with MORE comes before each message, and one with END comes last. A server must
    // see the end even when its service has asked for no more messages. So it always reads one frame ahead, and this
    // makes sure that the frame is never a message, which it could not hand over later on the call's own executor.
    static final byte[] MORE = {1};
    static final byte[] END = {0};

    private static final Metadata.Key<String> HEADER =
            Metadata.Key.of("siphash-call", Metadata.ASCII_STRING_MARSHALLER);
    private static final Metadata.Key<String> PROOF =
            Metadata.Key.of("siphash-status", Metadata.ASCII_STRING_MARSHALLER);
    private static final Metadata.Key<byte[]> DETAILS =
            Metadata.Key.of("grpc-status-details-bin", Metadata.BINARY_BYTE_MARSHALLER);
    private static final byte[] EMPTY = {};

    private Protocol() {}

    static boolean streamsRequests(MethodDescriptor<?, ?> method) {
        return !method.getType().clientSendsOneMessage();
    }

    /** Names the framing too, so that two sides which disagree on it cannot take a message for a marker. */
    static String target(MethodDescriptor<?, ?> method) {
        return (streamsRequests(method) ? "grpc-stream /" : "grpc /") + method.getFullMethodName();
    }

    static Exchange signCall(RequestAuth auth, String target, Metadata headers) {
        headers.discardAll(HEADER);
        Exchange exchange = auth.sign(target, EMPTY);
        headers.put(HEADER, exchange.header());
        return exchange;
    }

    /** Removes the header, so that a service which passes its metadata on does not pass that on. */
    static Exchange verifyCall(RequestAuth auth, String target, Metadata headers) throws RefusedException {
        String header = headers.get(HEADER);
        headers.discardAll(HEADER);
        return auth.verify(header, target, EMPTY);
    }

    static void signStatus(Exchange exchange, Status status, long replies, Metadata trailers) {
        trailers.discardAll(PROOF);
        trailers.put(PROOF, exchange.signReply(statusText(status, replies), details(trailers)));
    }

    static boolean hasProof(Metadata trailers) {
        return trailers.containsKey(PROOF);
    }

    /** Removes the proof, as {@link #verifyCall} does the header. */
    static void verifyStatus(Exchange exchange, Status status, long replies, Metadata trailers)
            throws RefusedException {
        String proof = trailers.get(PROOF);
        trailers.discardAll(PROOF);
        exchange.verifyReply(proof, statusText(status, replies), details(trailers));
    }

    private static String statusText(Status status, long replies) {
        String description = status.getDescription();
        // As gRPC sends it, with a question mark for each lone surrogate.
        String sent = description == null ? "" : new String(description.getBytes(UTF_8), UTF_8);
        return status.getCode().value() + " " + replies + " " + sent;
    }

    private static byte[] details(Metadata trailers) {
        return requireNonNullElse(trailers.get(DETAILS), EMPTY);
    }
}
