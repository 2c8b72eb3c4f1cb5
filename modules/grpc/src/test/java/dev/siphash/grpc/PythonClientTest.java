package dev.siphash.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import io.grpc.ServerInterceptors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Runs if {@code -Dsiphash.python=} names a Python that has grpcio. */
@EnabledIfSystemProperty(named = "siphash.python", matches = ".+")
class PythonClientTest {
    @Test
    void aClientWrittenFromTheDocsIsServed(@TempDir Path folder) throws Exception {
        String ring = "7:AAECAwQFBgcICQoLDA0ODw==";
        Echo echo = new Echo();
        Witness witness = new Witness();
        try (Network network = new Network()) {
            int port = network.serve(GrpcAuth.protect(
                    ServerInterceptors.intercept(echo, witness),
                    RequestAuth.of(KeyRing.parse(ring).forPurpose("echo"), ReplayStore.inMemory())));
            Path log = folder.resolve("log");
            Process python = new ProcessBuilder(
                            System.getProperty("siphash.python"),
                            "src/test/python/client.py",
                            "127.0.0.1:" + port,
                            ring,
                            "echo")
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            try {
                assertTrue(python.waitFor(120, SECONDS));
            } finally {
                python.destroyForcibly();
            }
            assertEquals(0, python.exitValue(), Files.readString(log));
            assertEquals(List.of("reader", "writer"), Headers.values(witness.calls.get(0), "role"));
            assertTrue(echo.cancellations.tryAcquire(30, SECONDS));
            assertEquals(
                    List.of(
                            "one",
                            "a b",
                            "c",
                            "d",
                            "end",
                            "e",
                            "f",
                            "end",
                            "missing caf\u00e9",
                            "once",
                            "cut",
                            "cancelled"),
                    echo.seen);
        }
    }
}
