package netty;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultAddressedEnvelope;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.handler.codec.EncoderException;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.util.ReferenceCounted;
import java.io.EOFException;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The codecs without sockets, where the test chooses every buffer and address. */
class CodecTest {
    private static final KeyRing RING = KeyRing.of(1, Keys.random(32, 1));
    private static final byte[] PAYLOAD = Keys.random(100, 2);
    private static final InetSocketAddress SERVER = address(1);
    private static final InetSocketAddress CLIENT = address(2);

    private static InetSocketAddress address(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    private static ByteBuf buffer(String kind, byte[] bytes) {
        ByteBuf buffer = switch (kind) {
            case "heap" -> Unpooled.buffer().writeByte(0).writeBytes(bytes);
            case "direct" ->
                ByteBufAllocator.DEFAULT.directBuffer().writeByte(0).writeBytes(bytes);
            default ->
                Unpooled.compositeBuffer()
                        .addComponent(true, Unpooled.directBuffer().writeByte(0).writeBytes(bytes, 0, 7))
                        .addComponent(true, Unpooled.copiedBuffer(bytes, 7, bytes.length - 7));
        };
        return buffer.skipBytes(1);
    }

    private static byte[] drain(ByteBuf buffer) {
        byte[] bytes = ByteBufUtil.getBytes(buffer);
        buffer.release();
        return bytes;
    }

    private static byte[] prefixed(byte[] message) {
        return Model.join(ByteBuffer.allocate(4).putInt(message.length).array(), message);
    }

    private static EmbeddedChannel tcpServerFor(MacChannel client) throws Exception {
        EmbeddedChannel server = tcpEnd(false);
        introduce(client, server);
        return server;
    }

    private static EmbeddedChannel tcpEnd(boolean isClient) throws Exception {
        EmbeddedChannel end = new EmbeddedChannel(false, false);
        new TcpCodec(isClient, () -> RING).addTo(end.pipeline());
        end.register();
        end.freezeTime();
        return end;
    }

    private static void introduce(MacChannel client, EmbeddedChannel server) throws BadMessageException {
        client.start(nextMessage(server));
        assertTrue(server.outboundMessages().isEmpty());
        server.writeInbound(Unpooled.wrappedBuffer(prefixed(client.greeting()), prefixed(client.seal(new byte[0]))));
        assertArrayEquals(new byte[0], client.open(nextMessage(server)));
    }

    private static byte[] nextMessage(EmbeddedChannel server) {
        int length = ByteBuffer.wrap(drain(server.readOutbound())).getInt();
        byte[] message = drain(server.readOutbound());
        assertEquals(length, message.length);
        return message;
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "direct", "composite"})
    void tcpTakesEveryKindOfBufferAndReleasesIt(String kind) throws Exception {
        MacChannel client = MacChannel.client(RING, Delivery.IN_ORDER);
        EmbeddedChannel server = tcpServerFor(client);
        ByteBuf in = buffer(kind, Model.join(prefixed(client.seal(PAYLOAD)), prefixed(client.seal(new byte[0]))));
        server.writeInbound(in);
        assertArrayEquals(PAYLOAD, drain(server.readInbound()));
        assertArrayEquals(new byte[0], drain(server.readInbound()));
        ByteBuf out = buffer(kind, PAYLOAD);
        server.writeOutbound(out);
        assertArrayEquals(PAYLOAD, client.open(nextMessage(server)));
        assertFalse(server.finish());
        assertEquals(List.of(0, 0), List.of(in.refCnt(), out.refCnt()));
    }

    @Test
    void tcpCarriesTheLargestPayloadAndClosesAtALongerLength() throws Exception {
        MacChannel client = MacChannel.client(RING, Delivery.IN_ORDER);
        EmbeddedChannel server = tcpServerFor(client);
        byte[] largest = new byte[TcpCodec.MAX_PAYLOAD];
        server.writeInbound(Unpooled.wrappedBuffer(prefixed(client.seal(largest))));
        assertArrayEquals(largest, drain(server.readInbound()));
        assertFalse(server.writeAndFlush(Unpooled.wrappedBuffer(new byte[largest.length + 1]))
                .isSuccess());
        server.writeOutbound(Unpooled.wrappedBuffer(largest));
        assertArrayEquals(largest, client.open(nextMessage(server)));
        ByteBuf tooLong = Unpooled.copyInt(largest.length + MacChannel.OVERHEAD + 1);
        assertThrows(TooLongFrameException.class, () -> server.writeInbound(tooLong));
        assertFalse(server.isOpen());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRecordedGreetingHoldsAConnectionForOnlyTenSeconds(boolean isClient) throws Exception {
        EmbeddedChannel end = tcpEnd(isClient);
        MacChannel recorded =
                isClient ? MacChannel.server(RING, Delivery.IN_ORDER) : MacChannel.client(RING, Delivery.IN_ORDER);
        end.advanceTimeBy(5, SECONDS);
        end.writeInbound(Unpooled.wrappedBuffer(prefixed(recorded.greeting())));
        assertTrue(end.isOpen());
        end.advanceTimeBy(5, SECONDS);
        end.runPendingTasks();
        assertFalse(end.isOpen());
        assertThrows(SocketTimeoutException.class, end::checkException);
        end.finishAndReleaseAll();
    }

    @Test
    void aPeerThatHasProvedItselfMayBeSilent() throws Exception {
        EmbeddedChannel server = tcpServerFor(MacChannel.client(RING, Delivery.IN_ORDER));
        server.advanceTimeBy(60, SECONDS);
        server.runPendingTasks();
        assertTrue(server.isOpen());
    }

    private final EmbeddedChannel udpServer = new EmbeddedChannel(new UdpServerCodec(() -> RING));

    private void receive(char kind, byte[] message, InetSocketAddress sender) {
        ByteBuf content = Unpooled.wrappedBuffer(new byte[] {(byte) kind}, message);
        udpServer.writeInbound(new DatagramPacket(content, SERVER, sender));
    }

    private byte[] greet(byte[] greeting, InetSocketAddress sender) {
        receive('G', greeting, sender);
        return drain(udpServer.<DatagramPacket>readOutbound().content().skipBytes(1));
    }

    private MacChannel udpClient() throws BadMessageException {
        MacChannel client = MacChannel.client(RING, Delivery.ANY_ORDER);
        client.start(greet(client.greeting(), CLIENT));
        return client;
    }

    private boolean isServed(byte[] frame) {
        receive('F', frame, CLIENT);
        DatagramPacket request = udpServer.readInbound();
        return request != null && Arrays.equals(PAYLOAD, drain(request.content()));
    }

    @Test
    void udpGivesTheSameAnswerToARepeatedGreeting() {
        byte[] greeting = MacChannel.client(RING, Delivery.ANY_ORDER).greeting();
        assertArrayEquals(greet(greeting, CLIENT), greet(greeting, CLIENT));
    }

    @Test
    void replayedGreetingsNeitherEndASessionNorReopenItsFrames() throws BadMessageException {
        MacChannel client = udpClient();
        byte[] frame = client.seal(PAYLOAD);
        assertTrue(isServed(frame));
        for (int port = 1100; port >= CLIENT.getPort(); port--) {
            greet(client.greeting(), address(port));
        }
        assertFalse(isServed(frame));
        assertTrue(isServed(client.seal(PAYLOAD)));
    }

    @Test
    void aClientThatRestartsOnItsAddressReplacesItsSession() throws BadMessageException {
        MacChannel before = udpClient();
        assertTrue(isServed(before.seal(PAYLOAD)));
        assertTrue(isServed(udpClient().seal(PAYLOAD)));
        assertFalse(isServed(before.seal(PAYLOAD)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothEndsHearOfAFrameFromAClientThatWasForgotten(boolean hadSentAFrame) throws BadMessageException {
        List<Object> events = new ArrayList<>();
        udpServer.pipeline().addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void userEventTriggered(ChannelHandlerContext context, Object event) {
                events.add(event);
            }
        });
        MacChannel first = udpClient();
        assertTrue(!hadSentAFrame || isServed(first.seal(PAYLOAD)));
        for (int port = 3; port < 3 + 1024; port++) {
            MacChannel other = MacChannel.client(RING, Delivery.ANY_ORDER);
            other.start(greet(other.greeting(), address(port)));
            if (hadSentAFrame) {
                receive('F', other.seal(PAYLOAD), address(port));
            }
        }
        udpServer.releaseInbound();
        assertFalse(isServed(first.seal(PAYLOAD)));
        assertEquals(List.of(new UdpServerCodec.NoSession(CLIENT)), events);

        DatagramPacket report = udpServer.readOutbound();
        assertEquals(
                List.of(CLIENT, 1), List.of(report.recipient(), report.content().readableBytes()));
        EmbeddedChannel client = new EmbeddedChannel();
        client.pipeline().addLast(new UdpClientCodec(() -> RING)); // Once it is active, so that it does not greet.
        assertThrows(SocketException.class, () -> client.writeInbound(report));
        assertTrue(isServed(udpClient().seal(PAYLOAD)));
    }

    @Test
    void udpAnswersNoForgedGreetingAndNothingTooShortForAFrame() {
        udpServer.writeInbound(new DatagramPacket(Unpooled.EMPTY_BUFFER, SERVER, CLIENT));
        receive('X', PAYLOAD, CLIENT);
        receive('F', new byte[27], CLIENT);
        receive('N', new byte[0], CLIENT);
        receive('G', MacChannel.client(KeyRing.random(), Delivery.ANY_ORDER).greeting(), CLIENT);
        assertFalse(udpServer.finish());
    }

    @Test
    void nothingLeavesUnsealed() throws Exception {
        EmbeddedChannel tcpServer = tcpServerFor(MacChannel.client(RING, Delivery.IN_ORDER));
        assertNotSent(tcpServer, new DefaultFileRegion(new File("pom.xml"), 0, 10));
        assertTrue(isServed(udpClient().seal(PAYLOAD)));
        assertNotSent(udpServer, Unpooled.copiedBuffer(PAYLOAD));
        assertNotSent(udpServer, new DefaultAddressedEnvelope<>(Unpooled.copiedBuffer(PAYLOAD), CLIENT));
    }

    @Test
    void udpSendsOnlyWhatArrivesWhole() throws BadMessageException {
        assertTrue(isServed(udpClient().seal(PAYLOAD)));
        assertNotSent(udpServer, new DatagramPacket(Unpooled.copiedBuffer(new byte[2020]), CLIENT));
        udpServer.writeOutbound(new DatagramPacket(Unpooled.copiedBuffer(new byte[2019]), CLIENT));
        assertEquals(2048, drain(udpServer.<DatagramPacket>readOutbound().content()).length);
    }

    @Test
    void tcpSendsWhatWasWrittenInChannelActiveOnceThePeerHasGreeted() throws Exception {
        EmbeddedChannel server = new EmbeddedChannel(false, false);
        new TcpCodec(false, () -> RING).addTo(server.pipeline()).addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelActive(ChannelHandlerContext context) {
                context.write(Unpooled.copiedBuffer(PAYLOAD));
                context.writeAndFlush(Unpooled.copyInt(7));
            }
        });
        server.register();
        MacChannel client = MacChannel.client(RING, Delivery.IN_ORDER);
        introduce(client, server);
        assertArrayEquals(PAYLOAD, client.open(nextMessage(server)));
        assertArrayEquals(new byte[] {0, 0, 0, 7}, client.open(nextMessage(server)));
    }

    @Test
    void aUdpClientHoldsEarlyWritesToo() throws Exception {
        EmbeddedChannel client = new EmbeddedChannel(false, false, new UdpClientCodec(() -> RING));
        client.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelActive(ChannelHandlerContext context) {} // An embedded channel has no address to greet.
        });
        client.register();
        ChannelFuture written = client.writeAndFlush(new DatagramPacket(Unpooled.copiedBuffer(PAYLOAD), SERVER));
        assertFalse(written.isDone());
        byte[] greeting = MacChannel.server(RING, Delivery.ANY_ORDER).greeting();
        client.writeInbound(new DatagramPacket(Unpooled.wrappedBuffer(new byte[] {'G'}, greeting), CLIENT, SERVER));
        assertTrue(written.isSuccess());
        assertEquals(
                1 + 28 + PAYLOAD.length,
                drain(client.<DatagramPacket>readOutbound().content()).length);
    }

    @Test
    void earlyWritesFailAndAreReleasedIfThePeerNeverGreets() throws Exception {
        EmbeddedChannel server = tcpEnd(false);
        ByteBuf early = Unpooled.copiedBuffer(PAYLOAD);
        ChannelFuture written = server.writeAndFlush(early);
        assertFalse(written.isDone());
        server.finishAndReleaseAll();
        assertTrue(written.cause() instanceof EOFException);
        assertEquals(0, early.refCnt());
    }

    private static void assertNotSent(EmbeddedChannel channel, ReferenceCounted message) {
        assertTrue(channel.writeAndFlush(message).cause() instanceof EncoderException);
        assertTrue(channel.outboundMessages().isEmpty());
        assertEquals(0, message.refCnt());
    }
}
