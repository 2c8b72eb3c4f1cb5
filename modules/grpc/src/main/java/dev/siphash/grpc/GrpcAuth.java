package dev.siphash.grpc;

import static java.util.Objects.requireNonNull;

import dev.siphash.auth.RequestAuth;
import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import java.util.ArrayList;
import java.util.List;

/**
 * Authenticates gRPC calls of all four kinds with a shared secret, and with no handshake.
 *
 * <pre>{@code
 * KeyRing ring = KeyRing.parse(secrets).forPurpose("orders");    // the service that is called
 *
 * serverBuilder.addService(GrpcAuth.protect(orders, RequestAuth.of(ring, ReplayStore.inMemory())));
 * Channel signed = ClientInterceptors.intercept(channel, GrpcAuth.client(RequestAuth.of(ring)));
 * }</pre>
 *
 * <p>The tags cover the method's name, the metadata and every message in both directions, their order, the end of each
 * stream, and the status that the service gives. What fails a check ends the call as {@code UNAUTHENTICATED}, and
 * reaches no parser. Metadata that was not signed is dropped, apart from a few names that transports and tracing own.
 *
 * <p>Nothing is encrypted. An error that gRPC itself can make, such as {@code UNAVAILABLE}, has no tag, so someone in
 * the middle can fake it. Its description then starts with {@code Unverified:}, and it has no trailers.
 */
public final class GrpcAuth {
    private GrpcAuth() {}

    /**
     * {@return an interceptor that signs each call, and verifies what comes back}
     *
     * <p>Put it nearest to the channel. An interceptor nearer still must not serialize the opaque messages it sees.
     *
     * @param auth signs with a secret that the servers have, for the purpose that names their service
     * @throws IllegalStateException if grpc-java is older than 1.65
     */
    public static ClientInterceptor client(RequestAuth auth) {
        requireNonNull(auth, "auth");
        requireRecentGrpc();
        return new ClientInterceptor() {
            @Override
            public <Q, R> ClientCall<Q, R> interceptCall(
                    MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
                return new SignedCall<>(auth, method, options, next);
            }
        };
    }

    /**
     * {@return the service, serving only signed calls and signing its answers}
     *
     * @param service such as a subclass of a generated {@code ImplBase}
     * @param auth as for {@link #protect(ServerServiceDefinition, RequestAuth)}
     * @throws IllegalStateException if {@code auth} has no replay store, or grpc-java is older than 1.65
     */
    public static ServerServiceDefinition protect(BindableService service, RequestAuth auth) {
        return protect(requireNonNull(service, "service").bindService(), auth);
    }

    /**
     * {@return the service, serving only signed calls and signing its answers}
     *
     * <p>Add interceptors to the service before protecting it. Those added afterwards, or to the whole server, run
     * before any check, and must not change a message, the metadata or the status.
     *
     * @param service the methods to protect
     * @param auth verifies the calls; a call is refused as {@code UNAVAILABLE} while its replay store is
     * @throws IllegalStateException if {@code auth} has no replay store, or grpc-java is older than 1.65
     */
    public static ServerServiceDefinition protect(ServerServiceDefinition service, RequestAuth auth) {
        if (!requireNonNull(auth, "auth").canVerify()) {
            throw new IllegalStateException("A server needs a replay store: use RequestAuth.of(ring, "
                    + "ReplayStore.inMemory()) for one server, or a store that all of them share");
        }
        requireRecentGrpc();
        ServiceDescriptor original = requireNonNull(service, "service").getServiceDescriptor();
        ServiceDescriptor.Builder descriptor =
                ServiceDescriptor.newBuilder(original.getName()).setSchemaDescriptor(original.getSchemaDescriptor());
        List<ServerMethodDefinition<byte[], byte[]>> methods = new ArrayList<>();
        for (ServerMethodDefinition<?, ?> method : service.getMethods()) {
            ServerMethodDefinition<byte[], byte[]> guarded = ProtectedCall.guard(method, auth);
            descriptor.addMethod(guarded.getMethodDescriptor());
            methods.add(guarded);
        }
        ServerServiceDefinition.Builder definition = ServerServiceDefinition.builder(descriptor.build());
        methods.forEach(definition::addMethod);
        return definition.build();
    }

    /**
     * Before 1.65, a tracer was not shown the headers that came back, and {@link Attempts} needs them. This looks for
     * the method that 1.65 replaced, and in grpc-core, which calls the tracers and can be older than grpc-api.
     */
    @SuppressWarnings("ReturnValueIgnored") // Only whether the method exists matters.
    private static void requireRecentGrpc() {
        try {
            Class.forName("io.grpc.internal.StatsTraceContext", false, Channel.class.getClassLoader())
                    .getMethod("clientInboundHeaders");
        } catch (ClassNotFoundException | NoSuchMethodException recent) {
            return;
        }
        throw new IllegalStateException("siphash-grpc needs grpc-java 1.65 or later, but grpc-core is older");
    }
}
