package dev.siphash.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the snippets that need gRPC, and then makes a call through what each has built. */
class DocsTest {
    private static final Pattern SNIPPET =
            Pattern.compile("```java grpc\n(.*?)```|<pre>\\{@code\n(.*?)}</pre>", Pattern.DOTALL);

    /** A snippet must add the service to the builder, and make {@code signed} from the channel. */
    private static final String PROGRAM = """
            import dev.siphash.auth.*;
            import dev.siphash.grpc.*;
            import io.grpc.*;
            import io.grpc.health.v1.*;
            import io.grpc.inprocess.*;
            import io.grpc.protobuf.services.*;
            import io.grpc.util.*;

            public class %s {
                static RequestAuth auth = RequestAuth.of(KeyRing.random());
                static String secrets = "1:AAECAwQFBgcICQoLDA0ODw==";
                static BindableService service = new HealthStatusManager().getHealthService();
                static ServerInterceptor yourInterceptor = TransmitStatusRuntimeExceptionInterceptor.instance();

                public static Object run() throws Exception {
                    ServerBuilder<?> serverBuilder = InProcessServerBuilder.forName("docs");
                    ManagedChannel channel = InProcessChannelBuilder.forName("docs").build();
                    %s
                    Server server = serverBuilder.build().start();
                    try {
                        HealthCheckRequest request = HealthCheckRequest.getDefaultInstance();
                        return HealthGrpc.newBlockingStub(signed).check(request).getStatus();
                    } finally {
                        channel.shutdownNow();
                        server.shutdownNow().awaitTermination();
                    }
                }
            }
            """;

    @TestFactory
    Stream<DynamicTest> everySnippetRuns(@TempDir Path folder) throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (String page : List.of("README.md", "src/main/java/dev/siphash/grpc/GrpcAuth.java")) {
            Matcher snippet = SNIPPET.matcher(Files.readString(Path.of(page)));
            while (snippet.find()) {
                String code = snippet.group(1) != null
                        ? snippet.group(1)
                        : snippet.group(2).replaceAll("(?m)^ *\\* ?", "");
                String name = "Snippet" + tests.size();
                tests.add(dynamicTest(
                        page + ": " + code.lines().findFirst().orElseThrow(), () -> run(folder, name, code)));
            }
        }
        assertTrue(tests.size() >= 3);
        return tests.stream();
    }

    private static void run(Path folder, String name, String code) throws Exception {
        Path source = Files.writeString(folder.resolve(name + ".java"), PROGRAM.formatted(name, code));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String classPath = System.getProperty("java.class.path");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", "-cp", classPath, source.toString());
        assertEquals(0, status, errors.toString(UTF_8));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            assertEquals(
                    "SERVING",
                    loader.loadClass(name).getMethod("run").invoke(null).toString());
        }
    }
}
