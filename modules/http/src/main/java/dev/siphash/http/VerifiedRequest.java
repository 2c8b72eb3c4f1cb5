package dev.siphash.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.Part;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the application the body that the filter has read, in each of the forms that a container would. */
final class VerifiedRequest extends HttpServletRequestWrapper {
    private final byte[] body;
    private final ServletResponse response;

    private @Nullable ServletInputStream stream;
    private @Nullable BufferedReader reader;
    private @Nullable Form form;
    /** Kept here, as Jetty ignores a new encoding once its own stream has been read. */
    private @Nullable String encoding;

    VerifiedRequest(HttpServletRequest request, byte[] body, ServletResponse response) {
        super(request);
        this.body = body;
        this.response = response;
    }

    @Override
    public ServletInputStream getInputStream() {
        if (stream == null) {
            stream = new Body();
        }
        return stream;
    }

    @Override
    public BufferedReader getReader() throws UnsupportedEncodingException {
        if (reader == null) {
            reader = new BufferedReader(new InputStreamReader(getInputStream(), encodingOr(ISO_8859_1)));
        }
        return reader;
    }

    @Override
    public @Nullable String getCharacterEncoding() {
        return encoding != null ? encoding : super.getCharacterEncoding();
    }

    @Override
    public void setCharacterEncoding(String name) throws UnsupportedEncodingException {
        super.setCharacterEncoding(name);
        encoding = name;
    }

    @Override
    public void setCharacterEncoding(Charset charset) {
        super.setCharacterEncoding(charset);
        encoding = charset.name();
    }

    private String encodingOr(Charset otherwise) {
        String name = getCharacterEncoding();
        return name != null ? name : otherwise.name();
    }

    @Override
    public @Nullable String getParameter(String name) {
        String[] values = getParameterValues(name);
        return values == null ? null : values[0];
    }

    @Override
    public String @Nullable [] getParameterValues(String name) {
        String[] inQuery = inQuery().get(name);
        String[] inBody = fields().get(name);
        if (inBody == null) {
            return inQuery;
        }
        return inQuery == null ? inBody : join(inQuery, inBody);
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return Collections.enumeration(getParameterMap().keySet());
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        Map<String, String[]> all = new LinkedHashMap<>(inQuery());
        fields().forEach((name, values) -> all.merge(name, values, VerifiedRequest::join));
        return Collections.unmodifiableMap(all);
    }

    /** Asked for each time, since a forward can add to them. */
    private Map<String, String[]> inQuery() {
        if (hasType(Form.MULTIPART)) {
            // With this, Jetty looks for fields in the body that has been read, and fails.
            removeAttribute("org.eclipse.jetty.multipartConfig");
        }
        return super.getParameterMap();
    }

    private static String[] join(String[] first, String[] second) {
        return Stream.concat(Stream.of(first), Stream.of(second)).toArray(String[]::new);
    }

    private Map<String, String[]> fields() {
        // Jetty also reads a form that is PUT. Spring reads that from the stream, and must not find its fields twice.
        boolean isForm = hasType(Form.URL_ENCODED)
                && (getMethod().equals("POST") || (getMethod().equals("PUT") && stream == null));
        // Other multipart bodies have fields only once their parts have been asked for.
        boolean hasParts = hasType(Form.FORM_DATA) || (hasType(Form.MULTIPART) && form != null);
        return isForm || hasParts ? form().fields() : Map.of();
    }

    @Override
    public Collection<Part> getParts() throws ServletException {
        if (!hasType(Form.MULTIPART)) {
            throw new ServletException("The request is not multipart");
        }
        return form().parts();
    }

    @Override
    public @Nullable Part getPart(String name) throws ServletException {
        return getParts().stream()
                .filter(part -> part.getName().equals(name))
                .findFirst()
                .orElse(null);
    }

    private boolean hasType(String type) {
        return getContentType() != null && Protocol.startsWith(getContentType(), type);
    }

    private Form form() {
        if (form == null) {
            form = hasType(Form.MULTIPART)
                    ? Form.multipart(body, encodingOr(UTF_8), getContentType(), getServletContext())
                    : Form.urlEncoded(body, encodingOr(UTF_8));
        }
        return form;
    }

    /** With no arguments, a container would hand out its own request and response. */
    @Override
    public AsyncContext startAsync() {
        return startAsync(this, response);
    }

    @Override
    public AsyncContext startAsync(ServletRequest outerRequest, ServletResponse outerResponse) {
        AsyncContext context = super.startAsync(outerRequest, outerResponse);
        return response instanceof HeldReply reply ? SigningAsyncContext.start(context, reply) : context;
    }

    @Override
    public AsyncContext getAsyncContext() {
        AsyncContext context = super.getAsyncContext();
        return response instanceof HeldReply reply ? new SigningAsyncContext(context, reply) : context;
    }

    private final class Body extends ServletInputStream {
        private final ByteArrayInputStream bytes = new ByteArrayInputStream(body);

        @Override
        public int read() {
            return bytes.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            return length == 0 ? 0 : bytes.read(into, offset, length);
        }

        @Override
        public byte[] readAllBytes() {
            return bytes.readAllBytes();
        }

        @Override
        public int available() {
            return bytes.available();
        }

        @Override
        public boolean isFinished() {
            return available() == 0;
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void setReadListener(ReadListener listener) {
            getAsyncContext().start(() -> {
                try {
                    if (!isFinished()) {
                        listener.onDataAvailable();
                    }
                    listener.onAllDataRead();
                } catch (IOException | RuntimeException e) {
                    listener.onError(e);
                }
            });
        }
    }
}
