package dev.siphash.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAUTHENTICATED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import io.grpc.BindableService;
import io.grpc.ClientInterceptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.testing.protobuf.SimpleServiceGrpc;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Other versions of gRPC and of this module. {@code .ci/grpc.sh} provides them. */
class VersionsTest {
    private final Network network = new Network();
    private final RequestAuth auth = RequestAuth.of(KeyRing.random().forPurpose("echo"), ReplayStore.inMemory());
    private final Echo echo = new Echo();

    @AfterEach
    void stop() throws InterruptedException {
        network.close();
    }

    @Test
    @EnabledIfSystemProperty(named = "grpc.version", matches = "1\\.64\\..*")
    void aGrpcThatIsTooOldIsRefusedAtSetUp() {
        for (Executable setUp : List.<Executable>of(() -> GrpcAuth.client(auth), () -> GrpcAuth.protect(echo, auth))) {
            assertTrue(assertThrows(IllegalStateException.class, setUp)
                    .getMessage()
                    .contains("grpc-java 1.65"));
        }
    }

    /** {@code -Dsiphash.release=} names the folder of 1.2's package. */
    @Test
    @EnabledIfSystemProperty(named = "siphash.release", matches = ".+")
    void aPeerOfTheLastReleaseIsToldToUpgrade(@TempDir Path folder) throws Exception {
        compileAsPackageOld(Path.of(System.getProperty("siphash.release")), folder);
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            Class<?> old = loader.loadClass("old.GrpcAuth");
            ClientInterceptor oldClient = (ClientInterceptor)
                    old.getMethod("client", RequestAuth.class).invoke(null, auth);
            int oldServer = network.serve(
                    (ServerServiceDefinition) old.getMethod("protect", BindableService.class, RequestAuth.class)
                            .invoke(null, echo, auth));
            int newServer = network.serve(GrpcAuth.protect(echo, auth));
            for (Kind kind : Kind.values()) {
                assertRefused("upgrade a client that has 1.2", call(kind, oldClient, newServer));
                assertRefused(
                        "upgrade a server that has siphash-grpc 1.2", call(kind, GrpcAuth.client(auth), oldServer));
            }
            assertEquals(List.of(), echo.seen);
            call(Kind.UNARY, oldClient, oldServer).endingIn(OK);
        }
    }

    private Replies call(Kind kind, ClientInterceptor client, int server) {
        return kind.call(
                SimpleServiceGrpc.newStub(network.open(Network.roundRobin(server)))
                        .withInterceptors(client),
                "a");
    }

    private static void assertRefused(String advice, Replies replies) {
        replies.endingIn(UNAUTHENTICATED);
        assertTrue(
                replies.status().getDescription().contains(advice),
                replies.status().toString());
    }

    private static void compileAsPackageOld(Path sources, Path folder) throws Exception {
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", folder.toString()));
        try (Stream<Path> files = Files.list(sources)) {
            for (Path file : files.toList()) {
                String moved = Files.readString(file).replace("dev.siphash.grpc", "old");
                arguments.add(Files.writeString(folder.resolve(file.getFileName()), moved)
                        .toString());
            }
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));
    }
}
