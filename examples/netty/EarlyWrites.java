package netty;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.PendingWriteQueue;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletableFuture;

/** Holds what is written before a codec is ready, as in {@code channelActive}, until it can be sealed. */
final class EarlyWrites extends ChannelOutboundHandlerAdapter {
    private final CompletableFuture<Void> ready;
    private PendingWriteQueue held;
    private boolean isHolding = true;

    private EarlyWrites(CompletableFuture<Void> ready) {
        this.ready = ready;
    }

    static void addAfter(ChannelHandlerContext codec, CompletableFuture<Void> ready) {
        codec.pipeline().addAfter(codec.name(), null, new EarlyWrites(ready));
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        held = new PendingWriteQueue(context);
        ready.whenComplete((done, failure) -> {
            if (context.executor().inEventLoop()) {
                release(context, failure);
            } else {
                context.executor().execute(() -> release(context, failure));
            }
        });
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (isHolding) {
            held.add(message, promise);
        } else {
            context.write(message, promise);
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        release(context, new ClosedChannelException());
    }

    private void release(ChannelHandlerContext context, Throwable failure) {
        if (failure == null) {
            held.removeAndWriteAll();
        } else {
            held.removeAndFailAll(failure);
        }
        isHolding = false;
        context.flush();
    }
}
