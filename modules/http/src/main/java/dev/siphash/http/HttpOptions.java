package dev.siphash.http;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The settings of a {@link SignedHttpClient} or a {@link SignedRequestFilter}. It is immutable: each method returns a
 * copy with one setting replaced. Both ends can share one, since each ignores what concerns only the other.
 *
 * <p>A path is exact, such as {@code /health}, or a tree, such as {@code /public/**}. A server leaves out its context
 * path, and a client gives the whole path.
 */
public final class HttpOptions {
    /** Requests of up to 1 MiB, replies of up to 16 MiB, no further headers signed, and no path left out. */
    public static final HttpOptions DEFAULTS =
            new HttpOptions(1 << 20, 16 << 20, List.of(), PathSet.EMPTY, PathSet.EMPTY, false);

    static final String REPLY_LIMIT = "HttpOptions.maxReply, or siphash.max-reply in Spring Boot";
    static final String STREAM_ADVICE = "An endless reply, such as server-sent events, cannot be signed. To do without"
            + " its proof, list its path at both ends: in HttpOptions.unsignedReplies, or with Spring Boot in"
            + " siphash.unsigned-replies and SipHashClients.calling";

    private static final int MAX_LIMIT = 1 << 30;
    private static final Pattern HEADER_NAME = Pattern.compile("[-\\w!#$%&'*+.^`|~]+");
    /** These are set after signing, so the two ends would never agree on them. */
    private static final Set<String> UNSIGNABLE = Set.of(
            "accept-encoding",
            "connection",
            "content-length",
            "date",
            "host",
            "reply-proof",
            "siphash-authorization",
            "transfer-encoding");

    final int maxBody;
    final int maxReply;
    /** In lower case, and sorted. */
    final List<String> signedHeaders;

    final PathSet unsignedReplies;
    final PathSet excluded;
    final boolean errorPages;

    private HttpOptions(
            int maxBody,
            int maxReply,
            List<String> signedHeaders,
            PathSet unsignedReplies,
            PathSet excluded,
            boolean errorPages) {
        this.maxBody = maxBody;
        this.maxReply = maxReply;
        this.signedHeaders = signedHeaders;
        this.unsignedReplies = unsignedReplies;
        this.excluded = excluded;
        this.errorPages = errorPages;
    }

    /**
     * {@return a copy in which a server answers 413 to a longer request body} A body is held until it is verified, so
     * anyone can make a server hold this much for each of its threads.
     *
     * @param bytes from 0 to 1 GiB
     * @throws IllegalArgumentException if it is out of range
     */
    public HttpOptions maxBody(long bytes) {
        return new HttpOptions(limit(bytes), maxReply, signedHeaders, unsignedReplies, excluded, errorPages);
    }

    /**
     * {@return a copy in which a server sends 500 in place of a longer reply, and a client refuses one}
     *
     * @param bytes from 0 to 1 GiB
     * @throws IllegalArgumentException if it is out of range
     */
    public HttpOptions maxReply(long bytes) {
        return new HttpOptions(maxBody, limit(bytes), signedHeaders, unsignedReplies, excluded, errorPages);
    }

    /**
     * {@return a copy that also signs these headers, in requests and in replies} A message that has one of them passes
     * only if both ends list it. {@code Content-Type}, and a reply's {@code Location}, are always signed.
     *
     * @param names in any order and either case
     * @throws IllegalArgumentException if one is not a header's name, or is set after signing, as {@code Host} is
     */
    public HttpOptions signedHeaders(String... names) {
        Set<String> sorted = new TreeSet<>();
        for (String name : names) {
            if (!HEADER_NAME.matcher(name).matches()) {
                throw new IllegalArgumentException("\"" + name + "\" is not the name of a header");
            }
            String lowerCase = name.toLowerCase(Locale.ROOT);
            if (UNSIGNABLE.contains(lowerCase)) {
                throw new IllegalArgumentException(name + " cannot be signed, since it is set after signing");
            }
            sorted.add(lowerCase);
        }
        sorted.removeAll(Set.of(Protocol.CONTENT_TYPE, Protocol.LOCATION));
        return new HttpOptions(maxBody, maxReply, List.copyOf(sorted), unsignedReplies, excluded, errorPages);
    }

    /**
     * {@return a copy in which replies from these paths are streamed, with no proof} Their requests are still verified,
     * but anyone on the way can change or forge the replies. Both ends must list a path.
     *
     * @param paths those of endless replies, such as server-sent events
     * @throws IllegalArgumentException if one is neither a plain path nor a tree
     */
    public HttpOptions unsignedReplies(String... paths) {
        return new HttpOptions(maxBody, maxReply, signedHeaders, PathSet.of(paths), excluded, errorPages);
    }

    /**
     * {@return a copy in which a server leaves these paths open to anyone} Call them with a client that does not sign.
     *
     * @param paths such as a health check's
     * @throws IllegalArgumentException if one is neither a plain path nor a tree
     */
    public HttpOptions exclude(String... paths) {
        return new HttpOptions(maxBody, maxReply, signedHeaders, unsignedReplies, PathSet.of(paths), errorPages);
    }

    /**
     * {@return a copy in which a server leaves errors to the application's error pages, and signs those} By default the
     * filter answers {@code sendError} and exceptions itself, in plain text, since a container's built-in page passes
     * through no filter and so cannot be signed.
     *
     * @param mapped whether the application has a default error page, which takes every error
     */
    public HttpOptions errorPages(boolean mapped) {
        return new HttpOptions(maxBody, maxReply, signedHeaders, unsignedReplies, excluded, mapped);
    }

    private static int limit(long bytes) {
        if (bytes < 0 || bytes > MAX_LIMIT) {
            throw new IllegalArgumentException("A body's limit must be from 0 to 1 GiB, not " + bytes + " bytes");
        }
        return (int) bytes;
    }
}
