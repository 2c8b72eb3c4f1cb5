package dev.siphash.http;

import static dev.siphash.http.Caller.assertHas;
import static dev.siphash.http.Caller.assertReply;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.http.Container.Running;
import dev.siphash.http.network.Nginx;
import dev.siphash.http.network.ServerLog;
import jakarta.servlet.AsyncContext;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** An application behind the filter works as it would without it, and each reply passes the client's check. */
@ParameterizedClass(name = "{0}, behind nginx: {1}")
@CsvSource({"TOMCAT_HTTP2, false", "JETTY_HTTP2, false", "TOMCAT, false", "TOMCAT, true", "JETTY, false", "JETTY, true"
})
@Timeout(120)
class ApplicationTest {
    private static final String FORM = "application/x-www-form-urlencoded";

    private static Running server;
    private static Nginx nginx;
    private static Caller caller;

    @AutoClose
    private final ServerLog log = new ServerLog();

    ApplicationTest(Container container, boolean behindNginx) {}

    @BeforeParameterizedClassInvocation
    static void start(Container container, boolean behindNginx, @TempDir Path folder) throws Exception {
        nginx = null;
        server = container.serve(folder, Caller.filter(Caller.OPTIONS.errorPages(true))::addTo);
        nginx = behindNginx ? Nginx.before(server.uri(), folder) : null;
        caller = new Caller(behindNginx ? nginx.uri() : server.uri());
        caller.connectTo(container);
    }

    @AfterParameterizedClassInvocation
    static void stop() throws Exception {
        if (nginx != null) {
            nginx.close();
        }
        server.close();
    }

    @Test
    void aBodyComesBackWhateverItsTypeIsSpelt() throws Exception {
        for (String type : List.of(
                "application/json",
                "Application/JSON",
                "application/json;charset=utf-8",
                "text/plain; charset=utf-8",
                "text/html",
                "text/x-tea; Kind=\"Earl Grey\"; charset=UTF-8")) {
            assertReply(200, "tea", caller.send("POST", "/echo", type, "tea"));
        }
        assertReply(200, "thé", caller.send("POST", "/line", "text/plain;charset=UTF-8", "thé\nmore"));
    }

    @Test
    void pathsAndQueriesPassAsTheyAreWritten() throws Exception {
        for (String path : List.of("//a/b", "/a%3Ab", "/a%3ab/", "/a;b=c", "/a/../b", "/a+b%20c")) {
            assertReply(200, "GET " + path, caller.get(path + "?q=%2F+x&&y"));
        }
        assertReply(200, "GET /", caller.get(""));
        assertReply(200, "GET /a", caller.get("/a?"));
        assertReply(200, "GET /caf%C3%A9", caller.get("/café?é#fragment"));
    }

    @Test
    void aFormKeepsItsFieldsAfterThoseOfTheQuery() throws Exception {
        for (String method : List.of("POST", "PUT")) {
            assertReply(
                    200,
                    "a=1 a[1, thé vert, 3] b[] c[x=y] q[7]",
                    caller.send(method, "/form?a=1&q=7", FORM, "a=th%C3%A9+vert&&b&a=3&c=x=y"));
            assertReply(200, "a=1", caller.send(method, "/echo", FORM, "a=1"));
        }
        assertReply(200, "a=null", caller.send("DELETE", "/form", FORM, "a=1"));
        assertReply(200, "a=null", caller.send("POST", "/form", "text/plain", "a=1"));
    }

    @Test
    void aFormIsDecodedInTheCharsetThatTheApplicationSets() throws Exception {
        var request = caller.request("/form").headers("Content-Type", FORM, "Charset", "ISO-8859-1");
        assertReply(200, "a=thé a[thé]", caller.send(request.POST(BodyPublishers.ofString("a=th%E9"))));
    }

    @Test
    void forwardsAndIncludesAreSignedAndKeepTheForm() throws Exception {
        assertReply(200, "a=1 a[1] added[1]", caller.send("POST", "/forward", FORM, "a=1"));
        assertReply(200, "GET /a", caller.get("/second-thoughts"));
        assertReply(200, "named", caller.get("/named"));
        assertReply(200, "before named after", caller.get("/include"));
    }

    @Test
    void multipartKeepsItsPartsAndFields() throws Exception {
        String name = "é".repeat(400) + ".txt";
        String body = """
                --Edge
                Content-Disposition: form-data; name="note"

                thé
                --Edge
                Content-Disposition: form-data; name="file"; filename="%s"
                Content-Type: text/csv

                1,2
                --Edge--
                """.formatted(name).replace("\n", "\r\n");
        for (String type : List.of("multipart/form-data", "multipart/mixed")) {
            assertReply(
                    200,
                    "[2, thé, " + name + ", text/csv, 2, 3, 1,2, 1,2]",
                    caller.send("POST", "/parts", type + "; boundary=Edge", body));
        }
    }

    @Test
    void aMalformedFormIsABadRequest() throws Exception {
        assertReply(400, "page 400", caller.send("POST", "/form", FORM, "a=%zz"));
        assertReply(400, "page 400", caller.send("POST", "/parts", "multipart/form-data", "no boundary"));
        assertReply(500, "page 500", caller.send("POST", "/parts", "text/plain", "not multipart"));
    }

    @Test
    void anAsynchronousReplyIsSignedWhole() throws Exception {
        assertReply(200, "completed", caller.get("/complete"));
        assertReply(200, "before and after", caller.get("/dispatch"));
        assertReply(200, "GET /a", caller.get("/elsewhere"));
        assertReply(200, "tea", caller.send("POST", "/non-blocking", "text/plain", "tea"));
        assertReply(200, "", caller.get("/non-blocking"));
    }

    @Test
    void aListenerHearsOfTheEnd() throws Exception {
        assertReply(200, "", caller.get("/listened"));
        assertTrue(Shop.COMPLETED.tryAcquire(30, SECONDS));
    }

    @Test
    void aReplyAfterATimeOutIsSigned() throws Exception {
        assertReply(200, "too late", caller.get("/timeout-listener"));
        assertReply(500, "page 500", caller.get("/timeout"));
    }

    @Test
    void errorPagesAreSigned() throws Exception {
        assertReply(404, "page 404", caller.get("/missing"));
        assertReply(500, "page 500", caller.get("/throws"));
    }

    @Test
    void repliesWithNoBodyAreSigned() throws Exception {
        for (int status : new int[] {204, 205, 304}) {
            assertReply(status, "", caller.get("/status?" + status));
        }
        assertReply(404, "", head("/missing"));
        assertEquals(List.of("77"), head("/size?77").headers().allValues("Content-Length"));
        assertEquals(List.of("1234"), head("/declared").headers().allValues("Content-Length"));
    }

    private static HttpResponse<String> head(String path) throws Exception {
        return caller.send(caller.request(path).method("HEAD", BodyPublishers.noBody()));
    }

    @Test
    void onlyWhatSurvivesAResetIsSentInTheWritersCharset() throws Exception {
        assertReply(200, "thé", caller.get("/rewrite"));
        assertReply(200, "ok", caller.get("/bytes"));
        assertReply(302, "", caller.get("/drafted"));
        assertReply(500, "page 500", caller.get("/drafted?throw"));
    }

    @Test
    void aRedirectIsSignedAndEndsTheReply() throws Exception {
        HttpResponse<String> reply = caller.get("/redirect?status=307&to=http://orders/next");
        assertReply(307, "", reply);
        assertEquals(List.of("http://orders/next"), reply.headers().allValues("Location"));
    }

    @Test
    void aServerThatCompressesIsNotAskedTo() throws Exception {
        assertReply(
                200, "x".repeat(9000), caller.send(caller.request("/size?9000").header("Accept-Encoding", "gzip")));
    }

    @Test
    void aRequestKeepsItsOwnAuthorization() throws Exception {
        var request = caller.request("/header?Authorization").header("Authorization", "Bearer user");
        assertReply(200, "Bearer user", caller.send(request));
    }

    @Test
    void anEndlessReplyFailsAtOnceWithAdvice() throws Exception {
        HttpResponse<String> reply = caller.get("/events");
        assertEquals(500, reply.statusCode());
        assertHas("HttpOptions.unsignedReplies", reply.body());
        assertHas("HttpOptions.unsignedReplies", log);
        assertReply(500, reply.body(), caller.get("/events?none-yet"));
    }

    /** Spring dispatches then. Tomcat may apply that to the next request that its processor serves. */
    @Test
    void aWriterThatEndsItsFailedRequestLateDoesNotReachTheContainer() throws Exception {
        assertHas("HttpOptions.maxReply", caller.get("/endless").body());
        AsyncContext ended = Shop.STOPPED.take();
        assertDoesNotThrow(() -> ended.dispatch());
        assertDoesNotThrow(() -> ended.dispatch("/a"));
        assertDoesNotThrow(() -> ended.dispatch(null, "/a"));
        assertDoesNotThrow(ended::complete);
        assertReply(200, "GET /a", caller.get("/a"));
    }

    @Test
    void aReplyOverTheLimitNamesTheSetting() throws Exception {
        assertEquals(200_000, caller.get("/size?200000").body().length());
        HttpResponse<String> reply = caller.get("/size?200001");
        assertEquals(500, reply.statusCode());
        assertHas("HttpOptions.maxReply", reply.body());
    }
}
