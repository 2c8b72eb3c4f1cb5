package netty;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.BadMessageException.Reason;
import dev.siphash.auth.KeyRing;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Processes;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The example on real sockets, directly and through a relay that misbehaves. */
@Timeout(60)
class LoopbackTest {
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final KeyRing RING = KeyRing.of(1, Keys.random(32, 1));

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory());
    private final Relay relay = new Relay();
    private final AtomicReference<KeyRing> serverRing = new AtomicReference<>(RING);
    private final AtomicReference<KeyRing> clientRing = new AtomicReference<>(RING);
    private final List<String> served = new CopyOnWriteArrayList<>();
    private final BlockingQueue<String> replies = new LinkedBlockingQueue<>();
    private final BlockingQueue<Object> refusals = new LinkedBlockingQueue<>();

    private final class Service extends NettyDemo.Shout {
        @Override
        protected void channelRead0(ChannelHandlerContext context, Object request) {
            served.add(NettyDemo.text(request));
            super.channelRead0(context, request);
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof BadMessageException refusal) {
                refusals.add(refusal.reason());
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            refusals.add(cause instanceof BadMessageException refusal ? refusal.reason() : cause);
        }
    }

    @AfterEach
    void stop() throws Exception {
        group.shutdownGracefully(0, 5, SECONDS).sync();
        relay.close();
    }

    private SocketAddress serve(boolean tcp) throws InterruptedException {
        return (tcp
                        ? Endpoints.tcpServer(group, LOOPBACK, serverRing::get, Service::new)
                        : Endpoints.udpServer(group, LOOPBACK, serverRing::get, new Service()))
                .localAddress();
    }

    private Channel connect(boolean tcp, SocketAddress server) throws Exception {
        ChannelHandler handler = new NettyDemo.Replies(replies) {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                refusals.add(cause instanceof BadMessageException refusal ? refusal.reason() : cause);
            }
        };
        return tcp
                ? Endpoints.tcpClient(group, server, clientRing::get, handler)
                : Endpoints.udpClient(group, server, clientRing::get, handler);
    }

    private static void send(Channel client, String text) {
        ByteBuf payload = NettyDemo.bytes(text);
        client.writeAndFlush(
                client instanceof NioDatagramChannel udp ? new DatagramPacket(payload, udp.remoteAddress()) : payload);
    }

    @ParameterizedTest
    @CsvSource({"DROP, OUT_OF_ORDER, a", "REPEAT, REPLAYED, a b", "REORDER, OUT_OF_ORDER, a", "CORRUPT, WRONG_TAG, a"})
    void onTcpTheFirstFaultEndsTheConnection(Fault fault, Reason reason, String before) throws Exception {
        Channel client = connect(true, relay.tcp(serve(true), n -> n == 3 ? fault : Fault.NONE, n -> Fault.NONE));
        List.of("a", "b", "c", "d").forEach(text -> send(client, text));
        client.closeFuture().sync();
        assertEquals(reason, refusals.take());
        assertEquals(List.of(before.split(" ")), served);
    }

    @Test
    void onTcpTheClientRefusesAChangedReplyOrGreeting() throws Exception {
        SocketAddress server = serve(true);
        Channel client = connect(true, relay.tcp(server, n -> Fault.NONE, n -> n == 3 ? Fault.CORRUPT : Fault.NONE));
        List.of("a", "b", "c").forEach(text -> send(client, text));
        client.closeFuture().sync();
        assertEquals(Reason.WRONG_TAG, refusals.take());
        assertEquals(List.of("A"), List.copyOf(replies));

        SocketAddress corrupting = relay.tcp(server, n -> Fault.NONE, n -> Fault.CORRUPT);
        assertInstanceOf(
                BadMessageException.class,
                assertThrows(ExecutionException.class, () -> connect(true, corrupting))
                        .getCause());
    }

    /** Greetings suffer too. A request that gets no reply is sent again as a new frame, with its attempt's number. */
    @Test
    void onUdpEveryRequestGetsThroughAndNoneIsChangedOrServedTwice() throws Exception {
        Channel client = connect(false, relay.udp(serve(false), faults(1), faults(2)));
        Set<String> sent = new HashSet<>();
        Set<String> answered = new HashSet<>();
        Set<String> waiting =
                IntStream.range(0, 200).mapToObj(Integer::toString).collect(Collectors.toSet());
        for (int attempt = 0; !waiting.isEmpty(); attempt++) {
            for (String request : waiting.stream().limit(50).toList()) {
                sent.add(request + " " + attempt);
                send(client, request + " " + attempt);
            }
            for (String reply; (reply = replies.poll(20, MILLISECONDS)) != null; ) {
                assertTrue(sent.contains(reply) && answered.add(reply), reply);
                waiting.remove(reply.split(" ")[0]);
            }
        }
        List<String> requests = List.copyOf(served);
        assertTrue(sent.containsAll(requests));
        assertEquals(Set.copyOf(requests).size(), requests.size());
        assertTrue(refusals.containsAll(List.of(Reason.REPLAYED, Reason.WRONG_TAG)), refusals::toString);
        assertFalse(refusals.contains(Reason.OUT_OF_ORDER));
    }

    /** Starts by dropping one message and corrupting the next. */
    private static IntFunction<Fault> faults(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return n -> n == 0 ? Fault.DROP : n == 1 ? Fault.CORRUPT : Fault.values()[Math.max(0, random.nextInt(-3, 5))];
    }

    @ParameterizedTest(name = "TCP: {0}")
    @ValueSource(booleans = {true, false})
    void aRotationUnderLoadLosesNoRequest(boolean tcp) throws Exception {
        SocketAddress server = serve(tcp);
        List<Channel> clients = List.of(connect(tcp, server), connect(tcp, server));
        KeyRing added = RING.with(2, Keys.random(32, 2));
        KeyRing switched = added.withCurrent(2);
        Queue<Runnable> moves = new ArrayDeque<>();
        for (KeyRing step : List.of(added, switched, switched.without(1))) {
            moves.add(() -> clientRing.set(step));
            moves.add(() -> serverRing.set(step));
        }

        int total = 7 * 300;
        int inFlight = 32; // Few enough that no socket's buffer overflows.
        Set<String> answered = new HashSet<>();
        for (int i = 0; i < total + inFlight; i++) {
            if (i >= inFlight) {
                String reply = replies.poll(20, SECONDS);
                assertTrue(reply != null && answered.add(reply), refusals::toString);
            }
            if (i < total) {
                if (i % 300 == 0 && i > 0) {
                    moves.remove().run();
                }
                send(clients.get(i % 2), "request " + i);
            }
        }
        assertEquals(IntStream.range(0, total).mapToObj(i -> "REQUEST " + i).collect(Collectors.toSet()), answered);
        assertEquals(List.of(), List.copyOf(refusals));

        clientRing.set(RING);
        send(clients.get(0), "under the retired key");
        assertEquals(Reason.UNKNOWN_KEY, refusals.take());
    }

    @Test
    void theDemoRuns() throws Exception {
        List<String> lines =
                Processes.output(Processes.java("netty.NettyDemo")).lines().toList();
        assertTrue(
                lines.containsAll(List.of("key ring [1]: HELLO OVER TCP", "key ring [2]: HELLO OVER UDP")),
                lines::toString);
    }
}
