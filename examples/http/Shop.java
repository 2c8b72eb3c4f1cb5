package http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RequestAuth;
import dev.siphash.auth.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** A server on the loopback interface. It answers a signed order with a link, which shows anyone the receipt. */
public final class Shop implements AutoCloseable {
    private static final String RECEIPTS = "/receipts/";
    private static final int MAX_ORDER = 1000;

    private final Tokens links;
    private final Consumer<RefusedException> log;
    private final ExecutorService workers = Executors.newFixedThreadPool(4);
    private final HttpServer server;

    public Shop(RequestAuth auth, Tokens links, Consumer<RefusedException> log) throws IOException {
        this.links = links;
        this.log = log;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", new SignedHandler(auth, this::order, log));
        server.createContext(RECEIPTS, this::showReceipt);
        server.setExecutor(workers);
        server.start();
    }

    public URI uri(String path) {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
    }

    @Override
    public void close() {
        server.stop(0);
        workers.shutdownNow();
    }

    private Reply order(String target, byte[] item) {
        if (!target.equals("POST /orders")) {
            return Reply.of(404, "There is no " + target);
        }
        return item.length > MAX_ORDER
                ? Reply.of(400, "The order is too long")
                : Reply.of(201, RECEIPTS + links.issue(item));
    }

    private void showReceipt(HttpExchange http) throws IOException {
        try (http) {
            byte[] item;
            try {
                item = links.open(http.getRequestURI().getRawPath().substring(RECEIPTS.length()));
            } catch (RefusedException refusal) {
                log.accept(refusal);
                http.getResponseHeaders().set("WWW-Authenticate", Protocol.SCHEME);
                Reply.of(401, "").sendTo(http);
                return;
            }
            http.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            Reply.of(200, "Receipt for " + new String(item, UTF_8)).sendTo(http);
        }
    }
}
