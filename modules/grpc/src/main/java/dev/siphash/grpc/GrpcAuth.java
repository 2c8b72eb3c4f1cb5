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
 * serverBuilder.addService(GrpcAuth.protect(service, auth));
 * Channel signed = ClientInterceptors.intercept(channel, GrpcAuth.client(auth));
 * }</pre>
 *
 * <p>The tags cover the method's name, every message in both directions with its order, the end of each stream, and the
 * status that the service gives. What fails a check ends the call as {@code UNAUTHENTICATED}, and reaches no parser.
 *
 * <p>Nothing is encrypted, and other metadata is not covered. An error that gRPC itself can make, such as {@code
 * UNAVAILABLE}, has no tag, so someone in the middle can fake it. Use TLS where any of this matters.
 */
public final class GrpcAuth {
    private GrpcAuth() {}

    /**
     * {@return an interceptor that signs each attempt of each call, and verifies what comes back}
     *
     * <p>Put it nearest to the channel. An interceptor nearer still must not serialize the opaque messages it sees.
     *
     * @param auth signs with a secret that the servers have
     */
    public static ClientInterceptor client(RequestAuth auth) {
        requireNonNull(auth, "auth");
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
     */
    public static ServerServiceDefinition protect(BindableService service, RequestAuth auth) {
        return protect(requireNonNull(service, "service").bindService(), auth);
    }

    /**
     * {@return the service, serving only signed calls and signing its answers}
     *
     * <p>Add interceptors to the service before protecting it. Those added afterwards, or to the whole server, run
     * before any check, and must not change a message or the status.
     *
     * @param service the methods to protect
     * @param auth verifies the calls; a call is refused as {@code UNAVAILABLE} while its replay store is
     */
    public static ServerServiceDefinition protect(ServerServiceDefinition service, RequestAuth auth) {
        requireNonNull(auth, "auth");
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
}
