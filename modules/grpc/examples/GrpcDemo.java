import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import dev.siphash.grpc.GrpcAuth;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicReference;

/** Protects gRPC's own health service, calls it with and without the secret, and rotates under an open stream. */
public final class GrpcDemo {
    private static final HealthCheckRequest REQUEST = HealthCheckRequest.getDefaultInstance();

    public static void main(String[] args) throws Exception {
        // In real use, each side parses the same ring from its configuration. The purpose names the service called.
        AtomicReference<KeyRing> ring =
                new AtomicReference<>(KeyRing.of(1, newSecret()).forPurpose("health"));
        HealthStatusManager health = new HealthStatusManager();

        Server server = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .addService(
                        GrpcAuth.protect(health.getHealthService(), RequestAuth.of(ring::get, ReplayStore.inMemory())))
                .build()
                .start();
        ManagedChannel channel = NettyChannelBuilder.forAddress(new InetSocketAddress("127.0.0.1", server.getPort()))
                .usePlaintext()
                .build();
        try {
            Channel signed = ClientInterceptors.intercept(channel, GrpcAuth.client(RequestAuth.of(ring::get)));
            KeyRing another = KeyRing.of(1, newSecret()).forPurpose("health");
            Channel forged = ClientInterceptors.intercept(channel, GrpcAuth.client(RequestAuth.of(another)));
            check("A signed call", signed);
            check("An unsigned call", channel);
            check("A call with another secret", forged);

            Iterator<HealthCheckResponse> stream =
                    HealthGrpc.newBlockingStub(signed).watch(REQUEST);
            System.out.println("A stream: " + stream.next().getStatus());

            // Across machines, each of these three steps must reach all of them before the next begins.
            ring.set(ring.get().with(2, newSecret()));
            ring.set(ring.get().withCurrent(2));
            ring.set(ring.get().without(1));
            check("A call after rotation", signed);
            health.setStatus("", ServingStatus.NOT_SERVING);
            System.out.println(
                    "The same stream after rotation: " + stream.next().getStatus());
        } finally {
            channel.shutdownNow();
            server.shutdownNow().awaitTermination();
        }
    }

    private static void check(String what, Channel channel) {
        try {
            System.out.println(what + ": "
                    + HealthGrpc.newBlockingStub(channel).check(REQUEST).getStatus());
        } catch (StatusRuntimeException e) {
            System.out.println(what + ": " + e.getMessage());
        }
    }

    private static byte[] newSecret() {
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        return secret;
    }
}
