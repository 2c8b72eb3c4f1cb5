package dev.siphash.http;

import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The headers and the signed texts that docs/formats.md specifies. Both ends use this one copy. */
final class Protocol {
    static final String SCHEME = "SipHash";
    static final String AUTHORIZATION = "Authorization";
    /** Carries the signature of a request whose Authorization holds other credentials. */
    static final String SECOND_AUTHORIZATION = "SipHash-Authorization";

    static final String PROOF = "Reply-Proof";
    static final String CONTENT_TYPE = "content-type";
    static final String LOCATION = "location";
    static final byte[] NO_BODY = {};

    private static final String CHARSET = "charset=";

    private Protocol() {}

    /** Gives the values of a header, by its name in lower case, one for each time that it occurs. */
    interface Headers extends Function<String, Iterable<String>> {}

    static String target(String method, String path, @Nullable String query, HttpOptions options, Headers headers) {
        StringBuilder text = new StringBuilder(128).append(method).append(' ').append(path.isEmpty() ? "/" : path);
        if (query != null && !query.isEmpty()) {
            text.append('?').append(query);
        }
        appendHeader(text, CONTENT_TYPE, headers);
        return withListedHeaders(text, options, headers);
    }

    static String status(int code, HttpOptions options, Headers headers) {
        StringBuilder text = new StringBuilder(64).append(code);
        // Servers and proxies differ on whether they keep the type of a reply that can have no body.
        if (allowsBody(code)) {
            appendHeader(text, CONTENT_TYPE, headers);
        }
        appendHeader(text, LOCATION, headers);
        return withListedHeaders(text, options, headers);
    }

    static boolean allowsBody(int status) {
        return status >= 200 && status != 204 && status != 205 && status != 304;
    }

    /** What follows the scheme and its spaces, or null if these are not SipHash credentials. */
    static @Nullable String signatureIn(@Nullable String credentials) {
        return credentials != null && startsWith(credentials, SCHEME + " ")
                ? credentials.substring(SCHEME.length()).trim()
                : null;
    }

    static boolean isSignature(String name, String value) {
        return name.equalsIgnoreCase(SECOND_AUTHORIZATION)
                || (name.equalsIgnoreCase(AUTHORIZATION) && signatureIn(value) != null);
    }

    static boolean isEndless(@Nullable String contentType) {
        return contentType != null
                && (startsWith(contentType, "text/event-stream")
                        || startsWith(contentType, "multipart/x-mixed-replace"));
    }

    static boolean startsWith(String text, String prefixInAnyCase) {
        return text.regionMatches(true, 0, prefixInAnyCase, 0, prefixInAnyCase.length());
    }

    private static String withListedHeaders(StringBuilder text, HttpOptions options, Headers headers) {
        for (String name : options.signedHeaders) {
            appendHeader(text, name, headers);
        }
        return text.toString();
    }

    /** Repeats are not joined: if they were, one value could be split in two, and a server would act on half. */
    private static void appendHeader(StringBuilder text, String name, Headers headers) {
        for (String value : headers.apply(name)) {
            if (!isSignature(name, value)) {
                text.append('\n').append(name).append(':');
                text.append(name.equals(CONTENT_TYPE) ? foldCase(value.trim()) : value.trim());
            }
        }
    }

    /** Jetty changes the case of common types and charsets. Other parameters keep theirs, as a boundary's matters. */
    private static String foldCase(String type) {
        int semicolon = type.indexOf(';');
        boolean isCaseless = semicolon < 0
                || (semicolon == type.lastIndexOf(';')
                        && startsWith(type.substring(semicolon + 1).trim(), CHARSET));
        return isCaseless ? type.toLowerCase(Locale.ROOT) : type;
    }
}
