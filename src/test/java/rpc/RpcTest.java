package rpc;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.SipHashKey;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import dev.siphash.testing.Parallel;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Speaks the protocol from its description, with Bouncy Castle's SipHash, to a server on the loopback interface. */
@Timeout(60)
class RpcTest {
    private static final Duration PATIENT = Duration.ofSeconds(20);
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final byte[] REQUEST = "transfer 10".getBytes(UTF_8);

    private final Map<Integer, SipHashKey> keys = new ConcurrentHashMap<>(Map.of(7, Keys.PAPER));
    private final BlockingQueue<Exception> failures = new LinkedBlockingQueue<>();
    private final AtomicInteger handled = new AtomicInteger();
    private RpcServer server;
    private RpcClient bystander;

    /** A client that can be made to misbehave. Its nonce is always zeros, as a replayed one would be the same. */
    private final class Peer implements Closeable {
        final Socket socket = new Socket();
        final byte[] hello;
        final byte[] answer;

        Peer(int keyId) throws IOException {
            socket.connect(server.address());
            hello = ByteBuffer.allocate(20).putInt(keyId).array();
            write(hello);
            answer = read(16);
        }

        byte[] frame(String direction, long sequence, byte[] payload) {
            byte[] label = ("rpc 1: " + direction).getBytes(UTF_8);
            byte[] secret = Model.sipHash(Keys.counting(0, 16), 2, 4, 128, Model.join(label, hello, answer));
            byte[] body = Model.join(
                    ByteBuffer.allocate(12)
                            .putInt(payload.length)
                            .putLong(sequence)
                            .array(),
                    payload);
            return Model.join(body, Model.sipHash(secret, 2, 4, 128, body));
        }

        byte[] request(long sequence) {
            return frame("client to server", sequence, REQUEST);
        }

        /** Makes one good call, and returns the response's frame. */
        byte[] call(long sequence) throws IOException {
            write(request(sequence));
            byte[] expected = frame("server to client", sequence, REQUEST);
            assertArrayEquals(expected, read(expected.length));
            return expected;
        }

        void write(byte[] bytes) throws IOException {
            socket.getOutputStream().write(bytes);
        }

        byte[] read(int length) throws IOException {
            return socket.getInputStream().readNBytes(length);
        }

        void assertRefused(byte[] bytes, String cause) throws Exception {
            int before = handled.get();
            write(bytes);
            socket.shutdownOutput();
            assertFailure(cause);
            assertEquals(before, handled.get());
            try {
                assertEquals(0, read(1).length);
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
    void start() throws IOException {
        server = new RpcServer(LOOPBACK, new RpcServer.Settings(keys, 3, PATIENT, failures::add), (in, out) -> {
            handled.incrementAndGet();
            out.put(in);
        });
        bystander = new RpcClient(server.address(), 7, Keys.PAPER, PATIENT);
    }

    @AfterEach
    void stop() throws IOException {
        bystander.close();
        server.close();
    }

    private static void assertEchoes(RpcClient client, byte[] payload) throws IOException {
        assertEquals(ByteBuffer.wrap(payload), client.call(request -> request.put(payload)));
    }

    private void assertFailure(String cause) throws InterruptedException {
        String message = failures.take().getMessage();
        assertTrue(message.matches(".*(" + cause + ").*"), message);
    }

    @Test
    void payloadsOfEverySizeComeBack() throws IOException {
        for (int length : new int[] {0, 1, 43, Frames.MAX_PAYLOAD, 2}) {
            assertEchoes(bystander, Keys.random(length, length));
        }
        assertThrows(BufferOverflowException.class, () -> assertEchoes(bystander, new byte[Frames.MAX_PAYLOAD + 1]));
        assertEchoes(bystander, REQUEST);
    }

    @Test
    void aFlippedBitAnywhereIsRefused() throws Exception {
        for (int i = 0; i < 12 + REQUEST.length + 16; i++) {
            try (Peer peer = new Peer(7)) {
                byte[] frame = peer.request(0);
                frame[i] ^= (byte) (1 << i % 8);
                peer.assertRefused(frame, i < 4 ? "too long|cut short|tag is wrong" : "tag is wrong");
            }
        }
    }

    @Test
    void aCutFrameOrAShortTagIsRefused() throws Exception {
        for (int length = 1; length < 12 + REQUEST.length + 16; length++) {
            try (Peer peer = new Peer(7)) {
                peer.assertRefused(Arrays.copyOf(peer.request(0), length), "cut short");
            }
        }
    }

    @Test
    void aShortTagFilledOutByTheNextFrameIsRefused() throws Exception {
        try (Peer peer = new Peer(7)) {
            byte[] first = peer.request(0);
            peer.assertRefused(Model.join(Arrays.copyOf(first, first.length - 8), new byte[8]), "tag is wrong");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Frames.MAX_PAYLOAD + 1, Integer.MAX_VALUE, -1})
    void anOversizedLengthIsRefused(int length) throws Exception {
        try (Peer peer = new Peer(7)) {
            peer.assertRefused(ByteBuffer.allocate(12).putInt(length).array(), "too long");
        }
    }

    @Test
    void anUnknownKeyIdIsRefused() throws Exception {
        try (Peer peer = new Peer(8)) {
            assertEquals(0, peer.answer.length);
            assertFailure("key id is unknown");
        }
        assertEchoes(bystander, REQUEST);
    }

    @Test
    void aReplayOnTheSameOrANewConnectionIsRefused() throws Exception {
        try (Peer first = new Peer(7);
                Peer second = new Peer(7)) {
            first.call(0);
            first.call(1);
            first.assertRefused(first.request(1), "out of sequence");
            second.assertRefused(first.request(0), "tag is wrong");
        }
    }

    @Test
    void aResponseReflectedToTheServerIsRefused() throws Exception {
        try (Peer peer = new Peer(7)) {
            peer.assertRefused(peer.call(0), "tag is wrong");
        }
    }

    @Test
    void aRequestReflectedToTheClientIsRefused() throws Exception {
        try (ServerSocket mirror = new ServerSocket(0, 1, LOOPBACK.getAddress())) {
            Parallel.runAll(List.of(
                    () -> {
                        try (Socket socket = mirror.accept()) {
                            socket.getOutputStream()
                                    .write(socket.getInputStream().readNBytes(20), 4, 16);
                            socket.getInputStream().transferTo(socket.getOutputStream());
                            return null;
                        }
                    },
                    () -> {
                        var address = (InetSocketAddress) mirror.getLocalSocketAddress();
                        RpcClient client = new RpcClient(address, 7, Keys.PAPER, PATIENT);
                        assertThrows(ProtocolException.class, () -> assertEchoes(client, REQUEST));
                        assertThrows(ClosedChannelException.class, () -> assertEchoes(client, REQUEST));
                        return null;
                    }));
        }
    }

    @Test
    void keysRotateWhileTheServerRuns() throws Exception {
        SipHashKey next = SipHashKey.random();
        keys.put(8, next);
        try (RpcClient client = new RpcClient(server.address(), 8, next, PATIENT)) {
            assertEchoes(bystander, REQUEST);
            keys.remove(7);
            assertThrows(IOException.class, () -> assertEchoes(bystander, REQUEST));
            assertFailure("retired");
            assertEchoes(client, REQUEST);
        }
    }

    @Test
    void nothingThatAHandlerDoesReachesTheNextConnection() throws Exception {
        RpcServer.Handler unruly = (in, out) -> {
            int number = in.getInt();
            out.putInt(number).order(LITTLE_ENDIAN);
            in.order(LITTLE_ENDIAN);
            Thread.currentThread().interrupt();
            if (number == 0) {
                throw new StackOverflowError("expected by this test");
            }
        };
        try (RpcServer single =
                new RpcServer(LOOPBACK, new RpcServer.Settings(keys, 1, PATIENT, failures::add), unruly)) {
            for (int number : new int[] {5, 0, 6, 7}) {
                try (RpcClient client = new RpcClient(single.address(), 7, Keys.PAPER, PATIENT)) {
                    if (number == 0) {
                        assertThrows(IOException.class, () -> client.call(request -> request.putInt(0)));
                    } else {
                        assertEchoes(
                                client, ByteBuffer.allocate(4).putInt(number).array());
                    }
                }
            }
        }
    }

    @Test
    void aSilentPeerOrAFailingHandlerFreesItsWorker() throws Exception {
        var settings = new RpcServer.Settings(keys, 1, Duration.ofSeconds(1), failures::add);
        try (RpcServer single = new RpcServer(LOOPBACK, settings, (in, out) -> out.putInt(12 / in.getInt()));
                Socket silent = new Socket()) {
            silent.connect(single.address());
            assertFailure("too slow");
            try (RpcClient client = new RpcClient(single.address(), 7, Keys.PAPER, PATIENT)) {
                assertThrows(IOException.class, () -> client.call(request -> request.putInt(0)));
                assertFailure("by zero");
            }
            try (RpcClient client = new RpcClient(single.address(), 7, Keys.PAPER, PATIENT)) {
                assertEquals(4, client.call(request -> request.putInt(3)).getInt());
            }
        }
    }
}
