package netty;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel.Delivery;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The client's end, for a connected datagram channel. It greets until the server answers, for up to ten seconds.
 *
 * <p>Nothing else is sent again. If the server has restarted or forgotten this client, each frame that it drops brings
 * the later handlers a {@link SocketException}: open a new channel, and send again. That report is not authenticated,
 * so the codec itself changes nothing. Do the same if no reply comes at all: the greeting may have been a recording.
 */
public final class UdpClientCodec extends UdpCodec {
    private final Session session;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();

    /** To rotate, let {@code rings} give a new ring. */
    public UdpClientCodec(Supplier<KeyRing> rings) {
        session = new Session(true, rings, Delivery.ANY_ORDER);
    }

    /** Completes when the peer has greeted. Until then, writes are held back. */
    public CompletableFuture<Void> ready() {
        return ready;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        EarlyWrites.addAfter(context, ready);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        InetSocketAddress server = (InetSocketAddress) context.channel().remoteAddress();
        byte[] greeting = session.greeting(); // The server knows a repeat by its bytes, which a rotation would change.
        Future<?> repeats =
                context.executor().scheduleWithFixedDelay(() -> greet(context, server, greeting), 0, 100, MILLISECONDS);
        ready.orTimeout(10, SECONDS).whenComplete((done, failure) -> repeats.cancel(false));
        context.fireChannelActive();
    }

    @Override
    void greeted(ChannelHandlerContext context, InetSocketAddress server, ByteBuf greeting) throws BadMessageException {
        if (!session.isStarted()) {
            session.start(greeting);
            ready.complete(null);
        }
    }

    @Override
    ByteBuf open(ChannelHandlerContext context, InetSocketAddress server, ByteBuf frame) throws BadMessageException {
        return session.isStarted() ? session.open(frame) : null;
    }

    @Override
    void toldOfNoSession(ChannelHandlerContext context) {
        context.fireExceptionCaught(
                new SocketException("The server has no session with this client: open a new channel"));
    }

    @Override
    Session sessionWith(InetSocketAddress server) {
        return session;
    }
}
