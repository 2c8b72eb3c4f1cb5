package dev.siphash.http;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.Part;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import org.apache.commons.fileupload.FileItemIterator;
import org.apache.commons.fileupload.FileItemStream;
import org.apache.commons.fileupload.FileUpload;
import org.apache.commons.fileupload.FileUploadException;
import org.apache.commons.fileupload.ParameterParser;
import org.apache.commons.fileupload.RequestContext;

/** The fields and parts of a verified body. */
record Form(Map<String, String[]> fields, List<Part> parts) {
    static final String URL_ENCODED = "application/x-www-form-urlencoded";
    static final String FORM_DATA = "multipart/form-data";
    /** Tomcat gives the parts of any subtype, and Spring asks for them. */
    static final String MULTIPART = "multipart/";

    /** As in Jetty. The parser's default, 512 bytes, is too few for a long file name. */
    private static final int MAX_PART_HEADERS = 8192;

    static Form urlEncoded(byte[] body, String encoding) {
        Fields fields = new Fields();
        try {
            StringTokenizer pairs = new StringTokenizer(new String(body, encoding), "&");
            while (pairs.hasMoreTokens()) {
                String[] pair = pairs.nextToken().split("=", 2);
                String value = pair.length == 2 ? pair[1] : "";
                fields.add(URLDecoder.decode(pair[0], encoding), URLDecoder.decode(value, encoding));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new MalformedException(e);
        }
        return new Form(fields.toArrays(), List.of());
    }

    static Form multipart(byte[] body, String encoding, String contentType, ServletContext context) {
        FileUpload parser = new FileUpload();
        parser.setPartHeaderSizeMax(MAX_PART_HEADERS);
        Fields fields = new Fields();
        List<Part> parts = new ArrayList<>();
        try {
            for (FileItemIterator items = parser.getItemIterator(new Source(body, encoding, contentType));
                    items.hasNext(); ) {
                FileItemStream item = items.next();
                byte[] content = item.openStream().readAllBytes();
                parts.add(new HeldPart(item.getFieldName(), item.getName(), item.getHeaders(), content, context));
                if (item.isFormField()) {
                    fields.add(item.getFieldName(), new String(content, charsetOf(item, encoding)));
                }
            }
        } catch (IOException | FileUploadException | IllegalArgumentException e) {
            throw new MalformedException(e);
        }
        return new Form(fields.toArrays(), List.copyOf(parts));
    }

    private static String charsetOf(FileItemStream item, String otherwise) {
        ParameterParser parser = new ParameterParser();
        parser.setLowerCaseNames(true);
        return requireNonNullElse(parser.parse(item.getContentType(), ';').get("charset"), otherwise);
    }

    /** The servlet API asks for an IllegalStateException here. The filter answers this one with 400. */
    static final class MalformedException extends IllegalStateException {
        private static final long serialVersionUID = 1;
        private static final int MAX_CAUSES = 10;

        private MalformedException(Exception cause) {
            super("The form in the request's body is malformed", cause);
        }

        static boolean caused(Throwable thrown) {
            Throwable cause = thrown;
            for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
                if (cause instanceof MalformedException) {
                    return true;
                }
            }
            return false;
        }
    }

    private static final class Fields {
        private final Map<String, List<String>> lists = new LinkedHashMap<>();

        void add(String name, String value) {
            lists.computeIfAbsent(name, absent -> new ArrayList<>()).add(value);
        }

        Map<String, String[]> toArrays() {
            Map<String, String[]> arrays = new LinkedHashMap<>();
            lists.forEach((name, values) -> arrays.put(name, values.toArray(String[]::new)));
            return arrays;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Source(byte[] body, String encoding, String contentType) implements RequestContext {
        @Override
        public String getCharacterEncoding() {
            return encoding;
        }

        @Override
        public String getContentType() {
            return contentType;
        }

        @Override
        @Deprecated
        @SuppressWarnings("InlineMeSuggester") // Only the parser calls it.
        public int getContentLength() {
            return body.length;
        }

        @Override
        public InputStream getInputStream() {
            return new ByteArrayInputStream(body);
        }
    }
}
