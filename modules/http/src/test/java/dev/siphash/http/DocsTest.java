package dev.siphash.http;

import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import dev.siphash.http.Container.Running;
import dev.siphash.testing.Snippets;
import jakarta.servlet.ServletContext;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's snippets, with a real servlet context for the server's and a real server for the client's. */
public class DocsTest {
    public static Path keysFile;
    private static Running server;

    public static URI uri() {
        return server.uri();
    }

    public static ServletContext startingContext() {
        return new ServletContextHandler().getServletContext();
    }

    @TestFactory
    Stream<DynamicTest> everySnippetRuns(@TempDir Path folder) throws Exception {
        keysFile = Files.writeString(folder.resolve("keys"), "1:" + WireTest.SECRET);
        RequestAuth auth = RequestAuth.of(KeyRing.watch(keysFile, "orders"), ReplayStore.inMemory());
        server = Container.JETTY.serve(folder, new SignedRequestFilter(auth)::addTo);
        String given = """
                var keysFile = DocsTest.keysFile;
                var uri = DocsTest.uri();
                var servletContext = DocsTest.startingContext();
                """;
        return new Snippets("import dev.siphash.http.DocsTest;", given, "").in(folder, "README.md");
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
    }
}
