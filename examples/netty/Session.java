package netty;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** A {@link MacChannel} for Netty's buffers, which follows a ring as it is reloaded. For use on one event loop. */
final class Session {
    private final Supplier<KeyRing> rings;
    private final MacChannel channel;
    private KeyRing ring;

    Session(boolean isClient, Supplier<KeyRing> rings, Delivery delivery) {
        this.rings = rings;
        ring = rings.get();
        channel = isClient ? MacChannel.client(ring, delivery) : MacChannel.server(ring, delivery);
    }

    byte[] greeting() {
        return upToDate().greeting();
    }

    void start(ByteBuf greeting) throws BadMessageException {
        upToDate().start(ByteBufUtil.getBytes(greeting));
    }

    boolean isStarted() {
        return channel.isStarted();
    }

    /** A new buffer with the payload's frame. */
    ByteBuf seal(ByteBufAllocator allocator, ByteBuf payload) {
        int length = payload.readableBytes() + MacChannel.OVERHEAD;
        ByteBuf frame = allocator.directBuffer(length);
        try {
            upToDate().seal(payload.nioBuffer(), frame.nioBuffer(0, length));
            return frame.writerIndex(length);
        } catch (RuntimeException e) {
            frame.release();
            throw e;
        }
    }

    /** A retained slice of the frame. Only a frame that lies in several pieces is copied to be checked. */
    ByteBuf open(ByteBuf frame) throws BadMessageException {
        ByteBuffer view = frame.nioBuffer();
        int start = view.position();
        upToDate().open(view);
        return frame.retainedSlice(frame.readerIndex() + view.position() - start, view.remaining());
    }

    private MacChannel upToDate() {
        KeyRing latest = rings.get();
        if (latest != ring) {
            channel.rekey(latest);
            ring = latest;
        }
        return channel;
    }
}
