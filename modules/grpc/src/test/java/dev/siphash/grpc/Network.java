package dev.siphash.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.EquivalentAddressGroup;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.NameResolver;
import io.grpc.NameResolverProvider;
import io.grpc.NameResolverRegistry;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Real servers and channels on local ports, stopped after a test. */
final class Network implements AutoCloseable {
    static {
        NameResolverRegistry.getDefaultRegistry().register(new LocalPorts());
    }

    private final List<Server> servers = new CopyOnWriteArrayList<>();
    private final List<ManagedChannel> channels = new CopyOnWriteArrayList<>();

    static NettyServerBuilder server() {
        return NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0));
    }

    static NettyChannelBuilder roundRobin(int... ports) {
        String list = Arrays.stream(ports).mapToObj(String::valueOf).collect(Collectors.joining(","));
        return NettyChannelBuilder.forTarget("ports:///" + list)
                .defaultLoadBalancingPolicy("round_robin")
                .usePlaintext();
    }

    /** A service config that retries UNAVAILABLE. */
    static Map<String, ?> retries() {
        return policy(
                "retryPolicy",
                Map.of(
                        "maxAttempts",
                        4.0,
                        "initialBackoff",
                        "0.001s",
                        "maxBackoff",
                        "0.001s",
                        "backoffMultiplier",
                        1.0,
                        "retryableStatusCodes",
                        List.of("UNAVAILABLE")));
    }

    /** A service config that makes three attempts side by side. */
    static Map<String, ?> hedging(String delay) {
        return policy("hedgingPolicy", Map.of("maxAttempts", 3.0, "hedgingDelay", delay));
    }

    private static Map<String, ?> policy(String name, Map<String, ?> policy) {
        return Map.of("methodConfig", List.of(Map.of("name", List.of(Map.of()), name, policy)));
    }

    int serve(ServerServiceDefinition service) {
        return start(server().addService(service));
    }

    /** Starts a relay in front of the server on this port, and gives the relay's port. */
    int relay(int server, Relay.Conduct conduct) {
        return start(server().fallbackHandlerRegistry(new Relay(open(roundRobin(server)), conduct)));
    }

    int start(ServerBuilder<?> builder) {
        try {
            Server server = builder.build().start();
            servers.add(server);
            return server.getPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ManagedChannel open(ManagedChannelBuilder<?> builder) {
        ManagedChannel channel = builder.build();
        channels.add(channel);
        return channel;
    }

    @Override
    public void close() throws InterruptedException {
        channels.forEach(ManagedChannel::shutdownNow);
        servers.forEach(Server::shutdownNow);
        for (Server server : servers) {
            server.awaitTermination(10, SECONDS);
        }
    }

    /** Resolves {@code ports:///1,2} to those ports of this machine. */
    private static final class LocalPorts extends NameResolverProvider {
        @Override
        public NameResolver newNameResolver(URI target, NameResolver.Args args) {
            List<EquivalentAddressGroup> addresses = Stream.of(
                            target.getPath().substring(1).split(","))
                    .map(port -> new EquivalentAddressGroup(new InetSocketAddress("127.0.0.1", Integer.parseInt(port))))
                    .toList();
            return new NameResolver() {
                @Override
                @SuppressWarnings("deprecation") // gRPC 1.65 has nothing newer.
                public void start(Listener2 listener) {
                    listener.onResult(ResolutionResult.newBuilder()
                            .setAddresses(addresses)
                            .build());
                }

                @Override
                public String getServiceAuthority() {
                    return "localhost";
                }

                @Override
                public void shutdown() {}
            };
        }

        @Override
        public String getDefaultScheme() {
            return "ports";
        }

        @Override
        protected boolean isAvailable() {
            return true;
        }

        @Override
        protected int priority() {
            return 0;
        }
    }
}
