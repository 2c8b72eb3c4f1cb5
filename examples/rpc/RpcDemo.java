package rpc;

import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** Runs a server that adds two numbers, and calls it with the right key and with a wrong one. */
public final class RpcDemo {
    private RpcDemo() {}

    public static void main(String[] args) throws IOException {
        KeyRing shared = KeyRing.random().forPurpose("adder"); // Across machines, KeyRing.watch(file, "adder").
        Duration timeout = Duration.ofSeconds(10);
        var settings = new RpcServer.Settings(
                () -> shared, 4, timeout, failure -> System.out.println("server: " + failure.getMessage()));
        var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

        try (var server = new RpcServer(loopback, settings, in -> new byte[] {(byte) (in[0] + in[1])})) {
            for (KeyRing ring : List.of(shared, KeyRing.random().forPurpose("adder"))) {
                try (var client = new RpcClient(server.address(), () -> ring, timeout)) {
                    System.out.println("client: 2 + 3 = " + client.call(new byte[] {2, 3})[0]);
                } catch (BadMessageException e) {
                    System.out.println("client with a wrong key: " + e.getMessage());
                }
            }
        }
    }
}
