package http;

import java.net.URI;

/** What the client and the server must agree on. */
final class Protocol {
    static final String SCHEME = "SipHash";
    static final String PROOF_HEADER = "Reply-Proof";

    /** A body is read whole before it can be verified, so anyone can make the reader hold this much. */
    static final int MAX_BODY = 64 * 1024;

    private Protocol() {}

    /** The method, path and query, with escapes as they are on the wire. Add any header that your service acts on. */
    static String target(String method, URI uri) {
        String path = uri.getRawPath().isEmpty() ? "/" : uri.getRawPath();
        String query = uri.getRawQuery();
        return method + " " + path + (query == null || query.isEmpty() ? "" : "?" + query);
    }
}
