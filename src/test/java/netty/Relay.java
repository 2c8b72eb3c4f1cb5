package netty;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Stands between one client and a server on the loopback interface, and harms the messages that it is told to. */
final class Relay implements Closeable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Closeable> sockets = new CopyOnWriteArrayList<>();

    /** The address to connect to. Faults are by message number: the greeting is 0, and the empty frame 1. */
    SocketAddress tcp(SocketAddress server, IntFunction<Fault> up, IntFunction<Fault> down) throws IOException {
        ServerSocket listener = own(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        threads.submit(() -> {
            Socket front = own(listener.accept());
            Socket back = own(new Socket());
            back.connect(server);
            threads.submit(() -> pump(back, front, Fault.lane(down)));
            return pump(front, back, Fault.lane(up));
        });
        return listener.getLocalSocketAddress();
    }

    SocketAddress udp(SocketAddress server, IntFunction<Fault> up, IntFunction<Fault> down) throws IOException {
        DatagramSocket socket = own(new DatagramSocket(0, InetAddress.getLoopbackAddress()));
        Function<byte[], List<byte[]>> upLane = Fault.lane(up);
        Function<byte[], List<byte[]>> downLane = Fault.lane(down);
        threads.submit(() -> {
            SocketAddress client = null;
            while (true) {
                DatagramPacket packet = new DatagramPacket(new byte[2048], 2048);
                socket.receive(packet);
                boolean isReply = packet.getSocketAddress().equals(server);
                client = isReply ? client : packet.getSocketAddress();
                byte[] received = Arrays.copyOf(packet.getData(), packet.getLength());
                for (byte[] message : (isReply ? downLane : upLane).apply(received)) {
                    socket.send(new DatagramPacket(message, message.length, isReply ? client : server));
                }
            }
        });
        return socket.getLocalSocketAddress();
    }

    private static Void pump(Socket from, Socket to, Function<byte[], List<byte[]>> lane) throws IOException {
        try {
            to.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(from.getInputStream());
            DataOutputStream out = new DataOutputStream(to.getOutputStream());
            while (true) {
                for (byte[] message : lane.apply(in.readNBytes(in.readInt()))) {
                    out.writeInt(message.length);
                    out.write(message);
                }
            }
        } finally {
            to.shutdownOutput();
        }
    }

    private <T extends Closeable> T own(T socket) {
        sockets.add(socket);
        return socket;
    }

    @Override
    public void close() throws IOException {
        threads.shutdownNow();
        for (Closeable socket : sockets) {
            socket.close();
        }
    }
}
