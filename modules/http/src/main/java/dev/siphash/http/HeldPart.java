package dev.siphash.http;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.Part;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.fileupload.FileItemHeaders;
import org.jspecify.annotations.Nullable;

/** One part of a multipart request, in memory. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record HeldPart(String name, @Nullable String fileName, FileItemHeaders headers, byte[] content, ServletContext context)
        implements Part {
    @Override
    public String getName() {
        return name;
    }

    @Override
    public @Nullable String getSubmittedFileName() {
        return fileName;
    }

    @Override
    public InputStream getInputStream() {
        return new ByteArrayInputStream(content);
    }

    @Override
    public long getSize() {
        return content.length;
    }

    /** No filter can see a servlet's upload location, so a relative name is taken from the default one. */
    @Override
    public void write(String file) throws IOException {
        Path folder = context.getAttribute(ServletContext.TEMPDIR) instanceof File temporary
                ? temporary.toPath()
                : Path.of(System.getProperty("java.io.tmpdir"));
        Files.write(folder.resolve(file), content);
    }

    @Override
    public void delete() {}

    @Override
    public @Nullable String getContentType() {
        return getHeader(Protocol.CONTENT_TYPE);
    }

    @Override
    public @Nullable String getHeader(String header) {
        return headers.getHeader(header);
    }

    @Override
    public Collection<String> getHeaders(String header) {
        return listOf(headers.getHeaders(header));
    }

    @Override
    public Collection<String> getHeaderNames() {
        return listOf(headers.getHeaderNames());
    }

    private static List<String> listOf(Iterator<String> values) {
        List<String> list = new ArrayList<>();
        values.forEachRemaining(list::add);
        return list;
    }
}
