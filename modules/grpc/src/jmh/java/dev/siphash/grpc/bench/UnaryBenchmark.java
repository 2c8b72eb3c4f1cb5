package dev.siphash.grpc.bench;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import dev.siphash.grpc.GrpcAuth;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.grpc.testing.protobuf.SimpleRequest;
import io.grpc.testing.protobuf.SimpleResponse;
import io.grpc.testing.protobuf.SimpleServiceGrpc;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One blocking call at a time over loopback, with 43 bytes of protobuf each way, on a connection that stays open. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 14, time = 1) // The client and the server are a great deal of code for C2.
@Measurement(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"})
public class UnaryBenchmark {
    public enum Contender {
        PLAINTEXT,
        SIGNED,
        TLS
    }

    private static final SimpleRequest REQUEST =
            SimpleRequest.newBuilder().setRequestMessage("x".repeat(41)).build();

    @Param
    public Contender contender;

    private Server server;
    private ManagedChannel channel;
    private SimpleServiceGrpc.SimpleServiceBlockingStub stub;

    @Setup
    public void start() throws Exception {
        KeyRing ring = KeyRing.random().forPurpose("echo");
        ServerServiceDefinition service = new Echo().bindService();
        if (contender == Contender.SIGNED) {
            // A store's default capacity is 30 seconds of 33,000 calls a second, which a fast machine can exceed.
            service = GrpcAuth.protect(service, RequestAuth.of(ring, ReplayStore.inMemory(10_000_000)));
        }
        SelfSigned tls = contender == Contender.TLS ? new SelfSigned() : null;
        server = NettyServerBuilder.forAddress(
                        new InetSocketAddress("127.0.0.1", 0),
                        tls == null ? InsecureServerCredentials.create() : tls.server())
                .addService(service)
                .build()
                .start();
        channel = NettyChannelBuilder.forAddress(
                        new InetSocketAddress("127.0.0.1", server.getPort()),
                        tls == null ? InsecureChannelCredentials.create() : tls.client())
                .build();
        Channel used = contender == Contender.SIGNED
                ? ClientInterceptors.intercept(channel, GrpcAuth.client(RequestAuth.of(ring)))
                : channel;
        stub = SimpleServiceGrpc.newBlockingStub(used);
        if (REQUEST.getSerializedSize() != 43 || call().getSerializedSize() != 43) {
            throw new IllegalStateException("The messages are not 43 bytes long");
        }
    }

    @TearDown
    public void stop() throws InterruptedException {
        channel.shutdownNow().awaitTermination(10, TimeUnit.SECONDS);
        server.shutdownNow().awaitTermination();
    }

    @Benchmark
    public SimpleResponse call() {
        return stub.unaryRpc(REQUEST);
    }

    private static final class Echo extends SimpleServiceGrpc.SimpleServiceImplBase {
        @Override
        public void unaryRpc(SimpleRequest request, StreamObserver<SimpleResponse> replies) {
            replies.onNext(SimpleResponse.newBuilder()
                    .setResponseMessage(request.getRequestMessage())
                    .build());
            replies.onCompleted();
        }
    }
}
