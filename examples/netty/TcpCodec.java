package netty;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.codec.MessageToMessageCodec;
import io.netty.handler.codec.UnsupportedMessageTypeException;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.io.EOFException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Authenticates a TCP connection, at either end. Later handlers see only verified payloads. A refused message closes
 * the connection.
 *
 * <p>A greeting may be a recording, so each end follows its own with an empty frame, which only a holder of the ring
 * can make for this connection. A peer that has not sent both within ten seconds is dropped.
 */
public final class TcpCodec extends MessageToMessageCodec<ByteBuf, ByteBuf> {
    public static final int MAX_PAYLOAD = 64 * 1024;

    private static final int PREFIX = Integer.BYTES;

    private final Session session;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private boolean failed;

    /** To rotate, let {@code rings} give a new ring. */
    public TcpCodec(boolean isClient, Supplier<KeyRing> rings) {
        session = new Session(isClient, rings, Delivery.IN_ORDER);
    }

    /** Adds this codec, and the length that goes before each message, to a channel that is not yet active. */
    public ChannelPipeline addTo(ChannelPipeline pipeline) {
        int maxLength = PREFIX + MAX_PAYLOAD + MacChannel.OVERHEAD;
        return pipeline.addLast(
                new LengthFieldBasedFrameDecoder(maxLength, 0, PREFIX, 0, PREFIX),
                new LengthFieldPrepender(PREFIX),
                this);
    }

    /** Completes when the peer has proved itself. Until then, writes are held back. */
    public CompletableFuture<Void> ready() {
        return ready;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        EarlyWrites.addAfter(context, ready);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        Runnable giveUp = () -> exceptionCaught(context, new SocketTimeoutException("The peer has not proved itself"));
        Future<?> deadline = context.executor().schedule(giveUp, 10, SECONDS);
        ready.whenComplete((done, failure) -> deadline.cancel(false));
        context.writeAndFlush(Unpooled.wrappedBuffer(session.greeting()));
        context.fireChannelActive();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        ready.completeExceptionally(new EOFException("The peer closed the connection"));
        context.fireChannelInactive();
    }

    /** Netty would pass any other type of message on, unsealed. */
    @Override
    public boolean acceptOutboundMessage(Object message) {
        if (message instanceof ByteBuf) {
            return true;
        }
        ReferenceCountUtil.release(message);
        throw new UnsupportedMessageTypeException(message, ByteBuf.class);
    }

    @Override
    protected void encode(ChannelHandlerContext context, ByteBuf payload, List<Object> out) {
        if (payload.readableBytes() > MAX_PAYLOAD) {
            throw new IllegalArgumentException("The payload has more than " + MAX_PAYLOAD + " bytes");
        }
        out.add(session.seal(context.alloc(), payload));
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf message, List<Object> out) {
        if (failed) { // It had been read before the connection was closed.
            return;
        }
        try {
            if (!session.isStarted()) {
                session.start(message);
                context.writeAndFlush(session.seal(context.alloc(), Unpooled.EMPTY_BUFFER));
            } else if (!ready.isDone()) {
                session.open(message).release();
                ready.complete(null);
            } else {
                out.add(session.open(message));
            }
        } catch (BadMessageException refusal) {
            exceptionCaught(context, refusal);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        failed = true;
        ready.completeExceptionally(cause);
        context.fireExceptionCaught(cause).close();
    }
}
