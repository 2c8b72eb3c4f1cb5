package dev.siphash.http;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.siphash.auth.Exchange;
import dev.siphash.auth.RefusedException;
import dev.siphash.auth.RefusedException.Reason;
import dev.siphash.auth.RequestAuth;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Passes on only requests that are genuine, timely and new, and signs their replies. A refusal is 401, or 503 if the
 * replay store cannot answer, or 413 for a body over the limit. It is unsigned, and only the server's log says why.
 *
 * <p>The filter must come first, support asynchronous requests, and take every type of dispatch.
 * {@link #addTo} arranges that. Behind it, the body, a form's parameters and a multipart request's parts are read as
 * usual. A reply is held until it is complete, so flushing sends nothing.
 */
public final class SignedRequestFilter implements Filter {
    static final System.Logger LOG = System.getLogger(SignedRequestFilter.class.getName());
    static final String BODY_LIMIT = "HttpOptions.maxBody, or siphash.max-body in Spring Boot";

    private static final AtomicLong FILTERS = new AtomicLong();
    private static final String EXCLUDED = "excluded";
    private static final int MAX_LOGGED = 300;
    /** As much as Tomcat discards by itself. */
    private static final int MAX_DISCARDED = 2 << 20;

    private final RequestAuth auth;
    private final HttpOptions options;
    /** Each filter has its own, so that what one has accepted does not pass another unchecked. */
    private final String attribute = SignedRequestFilter.class.getName() + "." + FILTERS.incrementAndGet();

    /**
     * Makes a filter with the {@linkplain HttpOptions#DEFAULTS default settings}.
     *
     * @param auth has this service's purpose, and a replay store
     * @throws IllegalStateException if it has no replay store
     */
    public SignedRequestFilter(RequestAuth auth) {
        this(auth, HttpOptions.DEFAULTS);
    }

    /**
     * Makes a filter.
     *
     * @param auth has this service's purpose, and a replay store
     * @param options the settings
     * @throws IllegalStateException if it has no replay store
     */
    public SignedRequestFilter(RequestAuth auth, HttpOptions options) {
        if (!auth.canVerify()) {
            throw new IllegalStateException("A server needs a replay store: use RequestAuth.of(ring,"
                    + " ReplayStore.inMemory()) for one server, or a shared store for several");
        }
        this.auth = auth;
        this.options = requireNonNull(options, "options");
    }

    /**
     * Maps this filter to every path, before the filters in {@code web.xml} and any that are added later.
     *
     * @param context one that is starting, as in a {@code ServletContainerInitializer}
     * @throws IllegalStateException if it has started, or already has this filter
     */
    public void addTo(ServletContext context) {
        FilterRegistration.Dynamic mapping = context.addFilter(SignedRequestFilter.class.getName(), this);
        if (mapping == null) {
            throw new IllegalStateException("The context already has a SignedRequestFilter");
        }
        mapping.setAsyncSupported(true);
        mapping.addMappingForUrlPatterns(EnumSet.allOf(DispatcherType.class), false, "/*");
        // A forward to a servlet by its name matches no path.
        mapping.addMappingForServletNames(EnumSet.of(DispatcherType.FORWARD), false, "*");
    }

    @Override
    public void doFilter(ServletRequest servletRequest, ServletResponse servletResponse, FilterChain chain)
            throws IOException, ServletException {
        HttpServletRequest request = (HttpServletRequest) servletRequest;
        HttpServletResponse response = (HttpServletResponse) servletResponse;
        DispatcherType dispatch = request.getDispatcherType();
        Object earlier = request.getAttribute(attribute);
        HeldReply forwarded = dispatch == DispatcherType.FORWARD ? heldReplyIn(response) : null;
        if (earlier == null) {
            admit(request, response, chain);
        } else if ((dispatch == DispatcherType.ASYNC || dispatch == DispatcherType.ERROR)
                && earlier instanceof Accepted accepted
                && accepted.signsReply()) {
            serve(accepted, request, response, chain);
        } else if (forwarded != null && !forwarded.isCommitted()) {
            // Jetty clears only its own buffer.
            forwarded.resetBuffer();
            chain.doFilter(request, response);
            forwarded.endForward(response);
        } else {
            chain.doFilter(request, response);
        }
    }

    /** Takes a request at first sight, whatever its dispatch: the container or an earlier filter may have moved it. */
    private void admit(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getDispatcherType() == DispatcherType.ERROR) {
            refuse(response, response.getStatus(), "Error " + response.getStatus());
        } else if (isIn(options.excluded, request)) {
            request.setAttribute(attribute, EXCLUDED);
            chain.doFilter(request, response);
        } else {
            Accepted accepted = accept(request, response);
            if (accepted != null) {
                request.setAttribute(attribute, accepted);
                serve(accepted, request, response, chain);
            }
        }
    }

    /** Null if the request has been refused. */
    private @Nullable Accepted accept(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String signature = Protocol.signatureIn(request.getHeader(Protocol.SECOND_AUTHORIZATION));
        if (signature == null) {
            signature = Protocol.signatureIn(request.getHeader(Protocol.AUTHORIZATION));
        }
        // An unsigned request is refused whatever its body, so that is not read.
        byte[] body = signature == null ? Protocol.NO_BODY : read(request);
        if (request.getContentLengthLong() > options.maxBody || body.length > options.maxBody) {
            refuseAsTooLong(request, response);
            return null;
        }
        HttpServletRequest raw = asItArrived(request);
        String target = Protocol.target(
                raw.getMethod(),
                raw.getRequestURI(),
                raw.getQueryString(),
                options,
                name -> Collections.list(raw.getHeaders(name)));
        try {
            Exchange exchange = auth.verify(signature, target, body);
            boolean signsReply = !isIn(options.unsignedReplies, request);
            return new Accepted(exchange, body, raw.getMethod(), raw.getProtocol(), signsReply);
        } catch (RefusedException refusal) {
            log(refusal, raw);
            if (refusal.reason() == Reason.UNAVAILABLE) {
                refuse(response, 503, "The request cannot be verified now. Sign it anew, and try again");
            } else {
                response.setHeader("WWW-Authenticate", Protocol.SCHEME);
                refuse(response, 401, "The request has no valid signature");
            }
            return null;
        }
    }

    private byte[] read(HttpServletRequest request) throws IOException, ServletException {
        long length = request.getContentLengthLong();
        if (length > options.maxBody) {
            return Protocol.NO_BODY;
        }
        byte[] body = request.getInputStream().readNBytes(length < 0 ? options.maxBody + 1 : (int) length);
        if (body.length < length) {
            throw new ServletException("Another filter has read the body: SignedRequestFilter must come first");
        }
        return body;
    }

    private void serve(Accepted accepted, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (!accepted.signsReply()) {
            chain.doFilter(new VerifiedRequest(request, accepted.body(), response), response);
            return;
        }
        DispatcherType dispatch = request.getDispatcherType();
        boolean hasErrorPage = options.errorPages && dispatch != DispatcherType.ERROR;
        // An asynchronous request comes back with the wrappers that it left with.
        HeldReply reply = heldReplyIn(response);
        if (reply == null) {
            reply = new HeldReply(response, accepted, options, hasErrorPage);
            response = reply;
            request = new VerifiedRequest(request, accepted.body(), reply);
        }
        reply.resume(dispatch == DispatcherType.ERROR);
        try {
            chain.doFilter(request, response);
        } catch (IOException | ServletException | RuntimeException e) {
            if (!reply.answerFor(e, describe(request))) {
                throw e;
            }
        }
        reply.sendUnlessSuspended();
    }

    private static @Nullable HeldReply heldReplyIn(ServletResponse response) {
        if (response instanceof HeldReply reply) {
            return reply;
        }
        return response instanceof ServletResponseWrapper wrapper ? heldReplyIn(wrapper.getResponse()) : null;
    }

    /** A wrapper may take the path or the method from something unsigned, such as X-Forwarded-Prefix. */
    private static HttpServletRequest asItArrived(ServletRequest request) {
        return request instanceof ServletRequestWrapper wrapper
                ? asItArrived(wrapper.getRequest())
                : (HttpServletRequest) request;
    }

    /** Containers route by the resolved path, and frameworks by the raw one. With dot segments those can differ. */
    private static boolean isIn(PathSet paths, HttpServletRequest request) {
        if (paths.patterns().isEmpty()) {
            return false;
        }
        String raw = request.getRequestURI();
        String context = request.getContextPath();
        return raw.startsWith(context)
                && paths.contains(raw.substring(context.length()))
                && paths.contains(request.getServletPath() + requireNonNullElse(request.getPathInfo(), ""));
    }

    /** Not by sendError, which would run the application's error page for a stranger. */
    private static void refuse(HttpServletResponse response, int status, String message) throws IOException {
        response.setStatus(status);
        response.setContentType(HeldReply.PLAIN_TEXT);
        byte[] text = (message + "\n").getBytes(UTF_8);
        response.setContentLength(text.length);
        response.getOutputStream().write(text);
    }

    /**
     * A client that is still sending must get to see the refusal. Over HTTP/1 it looks as it sends, but Jetty would
     * hang up at once. Over HTTP/2 the JDK's client looks only when it has sent all, which it cannot do after a reply.
     */
    private void refuseAsTooLong(HttpServletRequest request, HttpServletResponse response) throws IOException {
        boolean isHttp1 = request.getProtocol().startsWith("HTTP/1");
        long most = (long) options.maxBody + MAX_DISCARDED;
        if (!isHttp1 && request.getContentLengthLong() <= most) {
            request.getInputStream().skip(most);
        }
        refuse(response, 413, "The body has more than " + options.maxBody + " bytes. The limit is " + BODY_LIMIT);
        if (isHttp1) {
            flushAndDiscardSome(request, response);
        }
    }

    private static void flushAndDiscardSome(HttpServletRequest request, HttpServletResponse response) {
        try {
            response.flushBuffer();
            request.getInputStream().skip(MAX_DISCARDED);
        } catch (IOException expected) {
            // The client has seen it, and stopped.
        }
    }

    private static void log(RefusedException refusal, HttpServletRequest request) {
        String hint = switch (refusal.reason()) {
            case WRONG_TAG ->
                ". If the client sent another method or path, a proxy has rewritten it,"
                        + " or the client has followed a redirect without signing anew";
            case REPLAYED -> ". A proxy or an HTTP client may have retried it without signing anew";
            default -> refusal.getCause() == null ? "" : ": " + refusal.getCause();
        };
        // Any scanner causes MALFORMED.
        LOG.log(
                refusal.reason() == Reason.MALFORMED ? DEBUG : WARNING,
                () -> "Refused " + describe(request) + " as " + refusal.reason() + ". " + refusal.getMessage() + hint);
    }

    /** A query may hold secrets, so it is left out. */
    private static String describe(HttpServletRequest request) {
        return quote(request.getMethod() + " " + request.getRequestURI());
    }

    /** Makes a stranger's text safe for a log. */
    static String quote(String line) {
        StringBuilder text = new StringBuilder("\"");
        for (int i = 0; i < Math.min(line.length(), MAX_LOGGED); i++) {
            char c = line.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                text.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                text.append(c);
            }
        }
        return text.append(line.length() > MAX_LOGGED ? "\"..." : "\"").toString();
    }
}
