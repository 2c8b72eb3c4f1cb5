package rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.auth.MacChannel.Delivery;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Parallel;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The example's server and client on the loopback interface. */
@Timeout(60)
class RpcTest {
    private static final Duration PATIENT = Duration.ofSeconds(20);
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final byte[] REQUEST = "transfer 10".getBytes(UTF_8);
    private static final int WIRE_LENGTH = 4 + REQUEST.length + MacChannel.OVERHEAD;
    private static final String RING_TEXT = "7:AAECAwQFBgcICQoLDA0ODw==";
    private static final KeyRing RING = KeyRing.parse(RING_TEXT);

    private final AtomicReference<KeyRing> serverRing = new AtomicReference<>(RING);
    private final BlockingQueue<Throwable> failures = new LinkedBlockingQueue<>();
    private final AtomicInteger handled = new AtomicInteger();
    private RpcServer server;
    private RpcClient bystander;

    /** A client that can be made to misbehave. */
    private final class Peer implements Closeable {
        final Socket socket = new Socket();
        final MacChannel channel = MacChannel.client(RING, Delivery.IN_ORDER);

        Peer() throws IOException, BadMessageException {
            socket.connect(server.address());
            socket.setTcpNoDelay(true);
            socket.getOutputStream().write(prefixed(channel.greeting()));
            channel.start(read(socket));
        }

        byte[] request() {
            return prefixed(channel.seal(REQUEST));
        }

        /** Makes a good call, and returns the response as it was on the wire. */
        byte[] call(byte[] request) throws IOException, BadMessageException {
            socket.getOutputStream().write(request);
            byte[] response = read(socket);
            assertArrayEquals(REQUEST, channel.open(response));
            return prefixed(response);
        }

        void assertRefused(byte[] bytes, String cause) throws Exception {
            int before = handled.get();
            socket.getOutputStream().write(bytes);
            socket.shutdownOutput();
            assertFailure(cause);
            assertEquals(before, handled.get());
            try {
                assertEquals(-1, socket.getInputStream().read());
            } catch (SocketException reset) {
                assertTrue(reset.getMessage().contains("reset"), reset.getMessage());
            }
            assertEchoes(bystander, REQUEST);
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }

    @BeforeEach
    void start() throws Exception {
        server = serve(3, PATIENT, request -> {
            handled.incrementAndGet();
            return request;
        });
        bystander = new RpcClient(server.address(), () -> RING, PATIENT);
    }

    @AfterEach
    void stop() throws IOException {
        bystander.close();
        server.close();
    }

    private RpcServer serve(int workers, Duration timeout, UnaryOperator<byte[]> handler) throws IOException {
        return new RpcServer(
                LOOPBACK, new RpcServer.Settings(serverRing::get, workers, timeout, failures::add), handler);
    }

    private static byte[] prefixed(byte[] message) {
        return ByteBuffer.allocate(4 + message.length)
                .putInt(message.length)
                .put(message)
                .array();
    }

    private static byte[] read(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        return in.readNBytes(in.readInt());
    }

    private static void assertEchoes(RpcClient client, byte[] payload) throws Exception {
        assertArrayEquals(payload, client.call(payload));
    }

    private void assertFailure(String cause) throws InterruptedException {
        String message = failures.take().getMessage();
        assertTrue(message.matches(".*(" + cause + ").*"), message);
    }

    @Test
    void payloadsOfEverySizeComeBack() throws Exception {
        for (int length : new int[] {0, 1, 43, Connection.MAX_PAYLOAD, 2}) {
            assertEchoes(bystander, Keys.random(length, length));
        }
        assertThrows(IllegalArgumentException.class, () -> bystander.call(new byte[Connection.MAX_PAYLOAD + 1]));
        assertEchoes(bystander, REQUEST);
    }

    @Test
    void aFlippedBitAnywhereIsRefused() throws Exception {
        for (int i = 0; i < WIRE_LENGTH; i++) {
            try (Peer peer = new Peer()) {
                byte[] frame = peer.request();
                frame[i] ^= (byte) (1 << i % 8);
                peer.assertRefused(frame, i < 4 ? "too long|cut short" : i < 8 ? "not in the ring" : "tag is wrong");
            }
        }
    }

    @Test
    void aCutFrameIsRefused() throws Exception {
        for (int length = 1; length < WIRE_LENGTH; length++) {
            try (Peer peer = new Peer()) {
                peer.assertRefused(Arrays.copyOf(peer.request(), length), "cut short");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Connection.MAX_PAYLOAD + MacChannel.OVERHEAD + 1, Integer.MAX_VALUE, -1})
    void anOversizedLengthIsRefused(int length) throws Exception {
        try (Peer peer = new Peer()) {
            peer.assertRefused(ByteBuffer.allocate(4).putInt(length).array(), "too long");
        }
    }

    @Test
    void anUnknownKeyIdIsRefused() throws Exception {
        KeyRing ahead = RING.with(8, Keys.random(32, 8)).withCurrent(8);
        try (RpcClient client = new RpcClient(server.address(), () -> ahead, PATIENT)) {
            assertFailure("not in the ring");
            assertThrows(IOException.class, () -> client.call(REQUEST));
        }
        assertEchoes(bystander, REQUEST);
    }

    @Test
    void aReplayOnTheSameOrANewConnectionIsRefused() throws Exception {
        try (Peer first = new Peer();
                Peer second = new Peer()) {
            byte[] request = first.request();
            first.call(request);
            first.assertRefused(request, "already been opened");
            second.assertRefused(request, "tag is wrong");
        }
    }

    @Test
    void aResponseReflectedToTheServerIsRefused() throws Exception {
        try (Peer peer = new Peer()) {
            peer.assertRefused(peer.call(peer.request()), "tag is wrong");
        }
    }

    @Test
    void aRequestReflectedToTheClientIsRefused() throws Exception {
        try (ServerSocket mirror = new ServerSocket(0, 1, LOOPBACK.getAddress())) {
            Parallel.runAll(List.of(
                    () -> {
                        try (Socket socket = mirror.accept()) {
                            read(socket);
                            byte[] greeting =
                                    MacChannel.server(RING, Delivery.IN_ORDER).greeting();
                            socket.getOutputStream().write(prefixed(greeting));
                            socket.getInputStream().transferTo(socket.getOutputStream());
                            return null;
                        }
                    },
                    () -> {
                        var address = (InetSocketAddress) mirror.getLocalSocketAddress();
                        RpcClient client = new RpcClient(address, () -> RING, PATIENT);
                        assertThrows(BadMessageException.class, () -> client.call(REQUEST));
                        assertThrows(SocketException.class, () -> client.call(REQUEST));
                        return null;
                    }));
        }
    }

    @Test
    void reloadingAnUnchangedSecretDropsNobody() throws Exception {
        assertEchoes(bystander, REQUEST);
        serverRing.set(KeyRing.parse(RING_TEXT));
        assertEchoes(bystander, REQUEST);
    }

    @Test
    void aRotationDropsOnlyTheClientThatDidNotFollowIt() throws Exception {
        AtomicReference<KeyRing> clientRing = new AtomicReference<>(RING);
        KeyRing added = RING.with(8, Keys.random(32, 8));
        try (RpcClient client = new RpcClient(server.address(), clientRing::get, PATIENT)) {
            for (KeyRing step :
                    List.of(added, added.withCurrent(8), added.withCurrent(8).without(7))) {
                clientRing.set(step);
                assertEchoes(client, REQUEST);
                serverRing.set(step);
                assertEchoes(client, REQUEST);
            }
            assertThrows(IOException.class, () -> bystander.call(REQUEST));
            assertFailure("not in the ring");
        }
    }

    @Test
    void nothingThatAHandlerDoesReachesTheNextConnection() throws Exception {
        UnaryOperator<byte[]> unruly = request -> {
            if (request.length == 0) {
                Thread.currentThread().interrupt();
                throw new StackOverflowError("expected by this test");
            }
            return request;
        };
        try (RpcServer single = serve(1, PATIENT, unruly)) {
            try (RpcClient client = new RpcClient(single.address(), () -> RING, PATIENT)) {
                assertThrows(IOException.class, () -> client.call(new byte[0]));
                assertFailure("expected by this test");
            }
            try (RpcClient client = new RpcClient(single.address(), () -> RING, PATIENT)) {
                assertEchoes(client, REQUEST);
            }
        }
    }

    @Test
    void aPeerThatSendsAByteAtATimeFreesItsWorker() throws Exception {
        try (RpcServer single = serve(1, Duration.ofSeconds(1), request -> request);
                Socket slow = new Socket()) {
            slow.connect(single.address());
            slow.getOutputStream().write(ByteBuffer.allocate(4).putInt(60_000).array());
            assertThrows(SocketException.class, () -> {
                while (true) {
                    slow.getOutputStream().write(0);
                    Thread.sleep(20);
                }
            });
            assertFailure("too slow");
            try (RpcClient client = new RpcClient(single.address(), () -> RING, PATIENT)) {
                assertEchoes(client, REQUEST);
            }
        }
    }
}
