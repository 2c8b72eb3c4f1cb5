package rpc;

import dev.siphash.SipHashKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Runs a server that adds two numbers, and calls it with the right key and with a wrong one. */
public final class RpcDemo {
    private RpcDemo() {}

    public static void main(String[] args) throws IOException {
        SipHashKey shared = SipHashKey.random();
        Duration timeout = Duration.ofSeconds(10);
        var settings = new RpcServer.Settings(
                Map.of(1, shared), 4, timeout, failure -> System.out.println("server: " + failure.getMessage()));
        var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

        try (var server = new RpcServer(loopback, settings, (in, out) -> out.putInt(in.getInt() + in.getInt()))) {
            for (SipHashKey key : List.of(shared, SipHashKey.random())) {
                try (var client = new RpcClient(server.address(), 1, key, timeout)) {
                    int sum =
                            client.call(request -> request.putInt(2).putInt(3)).getInt();
                    System.out.println("client: 2 + 3 = " + sum);
                } catch (IOException e) {
                    System.out.println("client with a wrong key: " + e.getMessage());
                }
            }
        }
    }
}
