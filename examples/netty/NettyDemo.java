package netty;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.siphash.auth.KeyRing;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;

/** Calls a service over TCP and UDP on the loopback interface, at each step of a key rotation. */
public final class NettyDemo {
    private NettyDemo() {}

    public static void main(String[] args) throws Exception {
        // Netty would try SLF4J first, which prints warnings if it is present with no provider.
        InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);

        byte[] nextSecret = new byte[32];
        new SecureRandom().nextBytes(nextSecret);
        KeyRing first = KeyRing.random().forPurpose("shout"); // Across machines, KeyRing.watch(file, "shout").
        KeyRing added = first.with(2, nextSecret);
        KeyRing switched = added.withCurrent(2);
        AtomicReference<KeyRing> ring = new AtomicReference<>(first);

        var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        BlockingQueue<String> replies = new LinkedBlockingQueue<>();
        EventLoopGroup group = new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory());
        try {
            Channel tcpServer = Endpoints.tcpServer(group, loopback, ring::get, Shout::new);
            Channel udpServer = Endpoints.udpServer(group, loopback, ring::get, new Shout());
            Channel tcp = Endpoints.tcpClient(group, tcpServer.localAddress(), ring::get, new Replies(replies));
            Channel udp = Endpoints.udpClient(group, udpServer.localAddress(), ring::get, new Replies(replies));

            for (KeyRing step : List.of(first, added, switched, switched.without(1))) {
                ring.set(step);
                tcp.writeAndFlush(bytes("hello over tcp"));
                System.out.println(step + ": " + next(replies));
                udp.writeAndFlush(new DatagramPacket(bytes("hello over udp"), (InetSocketAddress) udp.remoteAddress()));
                System.out.println(step + ": " + next(replies));
            }
        } finally {
            group.shutdownGracefully(0, 5, SECONDS).sync();
        }
    }

    private static String next(BlockingQueue<String> replies) throws InterruptedException, TimeoutException {
        String reply = replies.poll(10, SECONDS);
        if (reply == null) {
            throw new TimeoutException("No reply came");
        }
        return reply;
    }

    static ByteBuf bytes(String text) {
        return Unpooled.copiedBuffer(text, UTF_8);
    }

    static String text(Object message) {
        return (message instanceof DatagramPacket packet ? packet.content() : (ByteBuf) message).toString(UTF_8);
    }

    /** The service: answers with the request in capitals. It knows nothing of keys. */
    static class Shout extends SimpleChannelInboundHandler<Object> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, Object request) {
            ByteBuf reply = bytes(text(request).toUpperCase(Locale.ROOT));
            context.writeAndFlush(
                    request instanceof DatagramPacket packet ? new DatagramPacket(reply, packet.sender()) : reply);
        }
    }

    /** Hands a client's replies to another thread. */
    static class Replies extends SimpleChannelInboundHandler<Object> {
        private final Queue<String> replies;

        Replies(Queue<String> replies) {
            this.replies = replies;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object reply) {
            replies.add(text(reply));
        }
    }
}
