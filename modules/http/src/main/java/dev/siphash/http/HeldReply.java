package dev.siphash.http;

import static java.lang.System.Logger.Level.ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Holds a reply's body until it is complete, since the proof goes before it. The status and headers go straight to the
 * container, which sends nothing until {@link #send} writes the body.
 *
 * <p>A reply is complete when its stream is closed, when a dispatch or a forward returns without going asynchronous,
 * or when its {@link AsyncContext} is completed.
 */
final class HeldReply extends HttpServletResponseWrapper {
    static final String PLAIN_TEXT = "text/plain;charset=UTF-8";

    private final Accepted request;
    private final HttpOptions options;
    private final Body body = new Body();

    /** Once set, the container's response is not touched again: it may already serve another request. */
    private final AtomicBoolean isOver = new AtomicBoolean();

    private volatile boolean hasErrorPage;
    private volatile boolean isWithErrorPage;
    private volatile boolean isTakenOver;
    private volatile @Nullable String failure;
    /** Set from startAsync until the next dispatch. The container's own flag can fall before this dispatch returns. */
    private volatile @Nullable AsyncContext suspension;

    private @Nullable PrintWriter writer;
    private @Nullable String writerEncoding;

    HeldReply(HttpServletResponse response, Accepted request, HttpOptions options, boolean hasErrorPage) {
        super(response);
        this.request = request;
        this.options = options;
        this.hasErrorPage = hasErrorPage;
    }

    void suspend(AsyncContext context) {
        suspension = context;
    }

    void resume(boolean isErrorPage) {
        suspension = null;
        if (isErrorPage) {
            hasErrorPage = false;
            isWithErrorPage = false;
            discardBody();
        }
    }

    void sendUnlessSuspended() throws IOException {
        if (suspension == null) {
            send();
        } else if (!isCommitted()) {
            failIfEndless(0);
        }
    }

    /**
     * A forward ends the reply, and Tomcat then drops whatever is written to it. Like a container, this closes the
     * outermost wrapper, since one of them may have headers to add, or may still hold the body.
     */
    void endForward(HttpServletResponse outermost) throws IOException {
        if (suspension != null || isCommitted()) {
            return;
        }
        try {
            outermost.getOutputStream().close();
        } catch (IllegalStateException usesWriter) {
            outermost.getWriter().close();
        }
    }

    /** Whether this ends the asynchronous request, in place of an application whose reply has failed. */
    boolean isTakenOver() {
        return isTakenOver;
    }

    /** Notes that the container has ended the request. */
    void end() {
        isOver.set(true);
    }

    /** Deals with the application's exception, or returns false to leave it to the container. */
    boolean answerFor(Exception thrown, String requestLine) throws IOException {
        if (failure != null) {
            return true;
        }
        boolean isBadRequest = Form.MalformedException.caused(thrown);
        if (isCommitted() || (hasErrorPage && !isBadRequest)) {
            return false;
        }
        if (!isBadRequest) {
            SignedRequestFilter.LOG.log(ERROR, "The application failed to serve " + requestLine, thrown);
        }
        reset();
        sendError(isBadRequest ? SC_BAD_REQUEST : SC_INTERNAL_SERVER_ERROR);
        completeSuspension();
        return true;
    }

    void send() throws IOException {
        if (isCommitted()) {
            return;
        }
        if (writer != null) {
            writer.flush();
            if (isOver.get()) {
                return;
            }
            // The container does not know of the writer, so it would let a later call change the charset.
            setCharacterEncoding(writerEncoding);
        }
        send(body.bytes.toByteArray());
    }

    private void send(byte[] content) throws IOException {
        if (isOver.getAndSet(true)) {
            return;
        }
        int status = getStatus();
        boolean isHead = request.method().equals("HEAD");
        byte[] sent = isHead || !Protocol.allowsBody(status) ? Protocol.NO_BODY : content;
        setHeader(Protocol.PROOF, request.exchange().signReply(Protocol.status(status, options, this::values), sent));
        // An answer to HEAD may have declared a length in place of writing a body.
        if (Protocol.allowsBody(status) && (!isHead || content.length > 0)) {
            setContentLength(content.length);
        }
        if (sent.length > 0) {
            super.getOutputStream().write(sent);
        }
        // From here the container ignores any change to the headers that were signed.
        super.flushBuffer();
    }

    private List<String> values(String name) {
        if (name.equals(Protocol.CONTENT_TYPE)) {
            String type = getContentType();
            return type == null ? List.of() : List.of(type);
        }
        return containsHeader(name) ? List.copyOf(getHeaders(name)) : List.of();
    }

    private void sendText(int status, String text) throws IOException {
        setStatus(status);
        setContentType(PLAIN_TEXT);
        send((text + "\n").getBytes(UTF_8));
    }

    /** Tells the client at once why it gets no reply, since the application may never stop writing. */
    private synchronized void fail(String reason) throws IOException {
        if (isOver.get()) {
            return;
        }
        isTakenOver = suspension != null; // Before any writer can learn of the failure.
        failure = reason;
        SignedRequestFilter.LOG.log(ERROR, reason);
        super.reset();
        if (request.protocol().startsWith("HTTP/1")) {
            // The connection stays busy for as long as the application does.
            setHeader("Connection", "close");
        }
        try {
            sendText(SC_INTERNAL_SERVER_ERROR, reason);
        } finally {
            completeSuspension();
        }
    }

    private void completeSuspension() {
        AsyncContext context = suspension;
        if (context != null) {
            context.complete();
        }
    }

    /** Whether more of the body is wanted. As in a container, what follows sendError or a redirect is dropped. */
    private boolean takes(int more) throws IOException {
        if (!isCommitted()) {
            failIfEndless(more);
        }
        if (failure != null) {
            throw new IOException(failure);
        }
        return !isCommitted();
    }

    private void failIfEndless(int more) throws IOException {
        if (body.bytes.size() == 0 && Protocol.isEndless(getContentType())) {
            fail(HttpOptions.STREAM_ADVICE);
        } else if (more > options.maxReply - body.bytes.size()) {
            fail("The reply has more than " + options.maxReply + " bytes. The limit is " + HttpOptions.REPLY_LIMIT
                    + ". " + HttpOptions.STREAM_ADVICE);
        }
    }

    private void discardBody() {
        writer = null;
        body.bytes.reset();
    }

    private void requireUncommitted() {
        if (isCommitted()) {
            throw new IllegalStateException("The reply has been committed");
        }
    }

    @Override
    public boolean isCommitted() {
        return isOver.get() || isWithErrorPage;
    }

    @Override
    public void flushBuffer() throws IOException {
        body.flush();
    }

    @Override
    public void reset() {
        requireUncommitted();
        super.reset();
        discardBody();
    }

    @Override
    public void resetBuffer() {
        requireUncommitted();
        if (writer != null) {
            writer.flush();
        }
        body.bytes.reset();
    }

    @Override
    public ServletOutputStream getOutputStream() {
        return body;
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        if (writer == null) {
            writerEncoding = getCharacterEncoding();
            writer = new PrintWriter(new OutputStreamWriter(body, writerEncoding));
        }
        return writer;
    }

    @Override
    public void sendError(int status) throws IOException {
        sendError(status, null);
    }

    @Override
    public void sendError(int status, @Nullable String message) throws IOException {
        requireUncommitted();
        if (status < SC_OK) {
            // Jetty's way to send 102 or 103, and not the end of the reply.
            super.sendError(status, message);
        } else if (hasErrorPage) {
            isWithErrorPage = true;
            super.sendError(status, message);
        } else {
            sendText(status, message == null ? "Error " + status : message);
        }
    }

    @Override
    public void sendRedirect(String location) throws IOException {
        sendRedirect(location, SC_FOUND, true);
    }

    @Override
    public void sendRedirect(String location, int status) throws IOException {
        sendRedirect(location, status, true);
    }

    @Override
    public void sendRedirect(String location, boolean clearBuffer) throws IOException {
        sendRedirect(location, SC_FOUND, clearBuffer);
    }

    @Override
    public void sendRedirect(String location, int status, boolean clearBuffer) throws IOException {
        requireUncommitted();
        if (clearBuffer) {
            discardBody();
        }
        setStatus(status);
        setHeader("Location", location);
        send();
    }

    private final class Body extends ServletOutputStream {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);

        @Override
        public void write(int value) throws IOException {
            if (takes(1)) {
                bytes.write(value);
            }
        }

        @Override
        public void write(byte[] values, int offset, int length) throws IOException {
            if (takes(length)) {
                bytes.write(values, offset, length);
            }
        }

        @Override
        public void flush() throws IOException {
            takes(0);
        }

        @Override
        public void close() throws IOException {
            send();
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void setWriteListener(WriteListener listener) {
            requireNonNull(suspension, "A listener needs startAsync").start(() -> {
                try {
                    listener.onWritePossible();
                } catch (IOException | RuntimeException e) {
                    listener.onError(e);
                }
            });
        }
    }
}
