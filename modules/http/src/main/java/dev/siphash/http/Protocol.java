package dev.siphash.http;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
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

    interface Headers {
        /** The values of a header, by its name in lower case, one for each time that it occurs. */
        List<String> valuesOf(String name);
    }

    static String target(String method, String path, @Nullable String query, HttpOptions options, Headers headers) {
        return method + " " + (path.isEmpty() ? "/" : path) + (query == null || query.isEmpty() ? "" : "?" + query)
                + lines(CONTENT_TYPE, headers) + listedLines(options, headers);
    }

    static String status(int code, HttpOptions options, Headers headers) {
        // Servers and proxies differ on whether they keep the type of a reply that can have no body.
        String type = allowsBody(code) ? lines(CONTENT_TYPE, headers) : "";
        return code + type + lines(LOCATION, headers) + listedLines(options, headers);
    }

    static boolean allowsBody(int status) {
        return status >= 200 && status != 204 && status != 205 && status != 304;
    }

    /** What follows the scheme and its spaces, or null if these are not SipHash credentials. */
    static @Nullable String signatureIn(@Nullable String credentials) {
        return credentials != null && startsWith(credentials, SCHEME + " ")
                ? credentials.substring(SCHEME.length() + 1).trim()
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

    private static String listedLines(HttpOptions options, Headers headers) {
        String text = "";
        for (String name : options.signedHeaders) {
            text += lines(name, headers);
        }
        return text;
    }

    /** Repeats are not joined: if they were, one value could be split in two, and a server would act on half. */
    private static String lines(String name, Headers headers) {
        List<String> values = headers.valuesOf(name);
        return switch (values.size()) {
            case 0 -> "";
            case 1 -> line(name, values.get(0));
            default -> values.stream().map(value -> line(name, value)).collect(joining());
        };
    }

    private static String line(String name, String value) {
        if (isSignature(name, value)) {
            return "";
        }
        return "\n" + name + ":" + (name.equals(CONTENT_TYPE) ? foldCase(value.trim()) : value.trim());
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
