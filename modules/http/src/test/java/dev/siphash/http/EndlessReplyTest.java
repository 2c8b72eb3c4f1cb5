package dev.siphash.http;

import static dev.siphash.http.Caller.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import dev.siphash.auth.RequestAuth;
import dev.siphash.http.Container.Running;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpClient.Version;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server with no secret sends a reply that never ends. The client must refuse it, and hang up. */
@Timeout(60)
class EndlessReplyTest {
    private static final BlockingQueue<String> PROTOCOLS_HUNG_UP = new LinkedBlockingQueue<>();
    private static Running server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = Container.TOMCAT_HTTP2.serve(
                folder, context -> context.addServlet("endless", new Endless()).addMapping("/endless/*"));
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "HTTP_1_1, HTTP/1.1, forged, HttpOptions.maxReply",
        "HTTP_1_1, HTTP/1.1, bare, unsigned",
        "HTTP_2, HTTP/2.0, forged, HttpOptions.maxReply",
        "HTTP_2, HTTP/2.0, bare, unsigned"
    })
    void isRefusedAndCutOff(Version version, String protocol, String path, String reason) throws Exception {
        HttpRequest request =
                HttpRequest.newBuilder(server.uri().resolve("/endless/" + path)).build();

        Caller.assertUnverified(200, reason, () -> connect(version).send(request, head -> fail("shown")));
        assertEquals(protocol, PROTOCOLS_HUNG_UP.take());

        var call = connect(version).sendAsync(request, head -> fail("shown"));
        Throwable failure = assertThrows(ExecutionException.class, call::get).getCause();
        assertHas(reason, assertInstanceOf(UnverifiedReplyException.class, failure));
        assertEquals(protocol, PROTOCOLS_HUNG_UP.take());
    }

    /** A new connection each time: Tomcat may close one on which a stream has been reset. */
    private static HttpClient connect(Version version) throws Exception {
        HttpClient plain = HttpClient.newBuilder().version(version).build();
        new Caller(plain, server.uri()).get("/a"); // The first request only asks for HTTP/2.
        return SignedHttpClient.wrap(plain, RequestAuth.of(Caller.RING));
    }

    private static final class Endless extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            String protocol = request.getProtocol();
            if (request.getPathInfo().equals("/forged")) {
                response.setHeader("Reply-Proof", "A".repeat(32));
            }
            try {
                while (true) {
                    response.getOutputStream().write(new byte[8192]);
                }
            } catch (IOException hungUp) {
                PROTOCOLS_HUNG_UP.add(protocol);
            }
        }
    }
}
