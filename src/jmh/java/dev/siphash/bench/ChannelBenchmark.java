package dev.siphash.bench;

import dev.siphash.SipHashKey;
import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.stream.Stream;
import javax.crypto.Mac;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Sealing and opening frames in direct buffers. A frame opens only once, so fresh ones are sealed between invocations,
 * off the clock. Every benchmark works through a batch, which makes reading the clock cheap and the caches alike.
 */
@State(Scope.Thread)
@Warmup(iterations = 12)
@OperationsPerInvocation(ChannelBenchmark.BATCH)
public class ChannelBenchmark {
    static final int BATCH = 128;

    private static final int KEY_ID = 1;
    private static final int HEADER = 12;
    private static final int TAG = 16;

    /** The payload's length. */
    @Param({"43", "256", "1500"})
    public int size;

    private final KeyRing ring = KeyRing.of(KEY_ID, Inputs.bytes(32));
    private final SipHashKey bareKey = Inputs.sipKey().withTagBits(128);
    private final ByteBuffer bareTag = ByteBuffer.allocateDirect(TAG);
    private final ByteBuffer hmacTag = ByteBuffer.allocate(32);
    private ByteBuffer payload;
    private Link sealing;
    private Link inOrder;
    private Link anyOrder;
    private Link forged;
    private ByteBuffer[] hmacFrames;
    private Mac hmac;

    /** Two ends, and a batch of frames on their way. */
    private final class Link {
        final ByteBuffer[] frames = newFrames();
        final MacChannel sender;
        final MacChannel receiver;
        boolean spent;

        Link(Delivery delivery) throws BadMessageException {
            sender = MacChannel.client(ring, delivery);
            receiver = MacChannel.server(ring, delivery);
            sender.start(receiver.greeting());
            receiver.start(sender.greeting());
            seal();
        }

        int seal() {
            int bytes = 0;
            for (ByteBuffer frame : frames) {
                sender.seal(payload, frame.clear());
                bytes += frame.position();
            }
            spent = false;
            return bytes;
        }

        int open() throws BadMessageException {
            int bytes = 0;
            for (ByteBuffer frame : frames) {
                bytes += receiver.open(frame.clear()).remaining();
            }
            spent = true;
            return bytes;
        }
    }

    @Setup
    public void setUp() throws GeneralSecurityException {
        payload = Inputs.direct(Inputs.bytes(size));
        sealing = new Link(Delivery.IN_ORDER);
        inOrder = new Link(Delivery.IN_ORDER);
        anyOrder = new Link(Delivery.ANY_ORDER);
        forged = new Link(Delivery.IN_ORDER);
        for (ByteBuffer frame : forged.frames) {
            frame.put(HEADER, (byte) ~frame.get(HEADER));
        }
        hmac = Inputs.keyed(Mac.getInstance("HmacSHA256"));
        hmacFrames = newFrames();
        Inputs.requireEqual(seal(), hmacSeal());
    }

    @Setup(Level.Invocation)
    public void replaceOpenedFrames() {
        renew(inOrder);
        renew(anyOrder);
    }

    @Benchmark
    @Label(value = "a bare tag of the frame", row = 1)
    public ByteBuffer bareTag() {
        for (ByteBuffer frame : sealing.frames) {
            bareKey.tag(frame.clear().limit(HEADER + size), bareTag.clear());
        }
        return bareTag;
    }

    @Benchmark
    @Label(value = "seal", row = 2)
    public int seal() {
        return sealing.seal();
    }

    @Benchmark
    @Label(value = "open, in order", row = 3)
    public int open() throws BadMessageException {
        return inOrder.open();
    }

    @Benchmark
    @Label(value = "open, in any order", row = 4)
    public int openAnyOrder() throws BadMessageException {
        return anyOrder.open();
    }

    @Benchmark
    @Label(value = "refuse a forgery", row = 5)
    public int refuse() {
        int bytes = 0;
        for (ByteBuffer frame : forged.frames) {
            try {
                forged.receiver.open(frame.clear());
            } catch (BadMessageException refusal) {
                bytes += refusal.reason() == Reason.WRONG_TAG ? size : 0;
            }
        }
        if (bytes != BATCH * size) {
            throw new IllegalStateException("A forgery was not refused for its tag");
        }
        return bytes;
    }

    /** The same frame, with HMAC's tag cut to 16 bytes. */
    @Benchmark
    @Label(value = "seal with HmacSHA256", row = 6)
    public int hmacSeal() throws GeneralSecurityException {
        int bytes = 0;
        for (int number = 0; number < BATCH; number++) {
            ByteBuffer frame = hmacFrames[number].clear();
            frame.putInt(0, KEY_ID).putLong(4, number).put(HEADER, payload, 0, size);
            computeHmac(frame);
            bytes += frame.put(hmacTag.array(), 0, TAG).position();
        }
        return bytes;
    }

    @Benchmark
    @Label(value = "open with HmacSHA256", row = 7)
    public int hmacOpen() throws GeneralSecurityException {
        int bytes = 0;
        for (int number = 0; number < BATCH; number++) {
            ByteBuffer frame = hmacFrames[number].clear();
            computeHmac(frame);
            long difference = (frame.getLong() ^ hmacTag.getLong(0)) | (frame.getLong() ^ hmacTag.getLong(8));
            if (frame.getInt(0) != KEY_ID || difference != 0 || frame.getLong(4) != number) {
                throw new GeneralSecurityException("A good frame was refused");
            }
            bytes += frame.position(HEADER).limit(HEADER + size).remaining();
        }
        return bytes;
    }

    /** Leaves the frame's position at its tag. */
    private void computeHmac(ByteBuffer frame) throws GeneralSecurityException {
        hmac.update(frame.limit(HEADER + size));
        hmac.doFinal(hmacTag.array(), 0);
        frame.limit(frame.capacity());
    }

    private static void renew(Link link) {
        if (link.spent) {
            link.seal();
        }
    }

    private ByteBuffer[] newFrames() {
        return Stream.generate(() -> ByteBuffer.allocateDirect(size + MacChannel.OVERHEAD))
                .limit(BATCH)
                .toArray(ByteBuffer[]::new);
    }
}
