package netty;

import dev.siphash.auth.KeyRing;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Starts servers and clients with the codecs in place. Each handler comes after its codec. */
public final class Endpoints {
    private Endpoints() {}

    public static Channel tcpServer(
            EventLoopGroup group, InetSocketAddress address, Supplier<KeyRing> rings, Supplier<ChannelHandler> handlers)
            throws InterruptedException {
        return new ServerBootstrap()
                .group(group)
                .channel(NioServerSocketChannel.class)
                .childHandler(initializer(
                        pipeline -> new TcpCodec(false, rings).addTo(pipeline).addLast(handlers.get())))
                .bind(address)
                .sync()
                .channel();
    }

    public static Channel tcpClient(
            EventLoopGroup group, SocketAddress server, Supplier<KeyRing> rings, ChannelHandler handler)
            throws InterruptedException, ExecutionException {
        TcpCodec codec = new TcpCodec(true, rings);
        Bootstrap bootstrap = new Bootstrap()
                .group(group)
                .channel(NioSocketChannel.class)
                .handler(initializer(pipeline -> codec.addTo(pipeline).addLast(handler)));
        return connect(bootstrap, server, codec.ready());
    }

    public static Channel udpServer(
            EventLoopGroup group, InetSocketAddress address, Supplier<KeyRing> rings, ChannelHandler handler)
            throws InterruptedException {
        return udp(group, new UdpServerCodec(rings), handler)
                .bind(address)
                .sync()
                .channel();
    }

    public static Channel udpClient(
            EventLoopGroup group, SocketAddress server, Supplier<KeyRing> rings, ChannelHandler handler)
            throws InterruptedException, ExecutionException {
        UdpClientCodec codec = new UdpClientCodec(rings);
        return connect(udp(group, codec, handler), server, codec.ready());
    }

    private static Bootstrap udp(EventLoopGroup group, UdpCodec codec, ChannelHandler handler) {
        return new Bootstrap()
                .group(group)
                .channel(NioDatagramChannel.class)
                .handler(initializer(pipeline -> pipeline.addLast(codec, handler)));
    }

    private static Channel connect(Bootstrap bootstrap, SocketAddress server, CompletableFuture<Void> ready)
            throws InterruptedException, ExecutionException {
        Channel channel = bootstrap.connect(server).sync().channel();
        try {
            ready.get();
            return channel;
        } catch (InterruptedException | ExecutionException e) {
            channel.close();
            throw e;
        }
    }

    private static ChannelHandler initializer(Consumer<ChannelPipeline> setUp) {
        return new ChannelInitializer<Channel>() {
            @Override
            protected void initChannel(Channel channel) {
                setUp.accept(channel.pipeline());
            }
        };
    }
}
