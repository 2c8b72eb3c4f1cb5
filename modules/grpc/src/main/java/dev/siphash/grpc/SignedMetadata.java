package dev.siphash.grpc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.grpc.Metadata;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The part of some metadata that a tag covers. The sender signs all that it can, and lists the names. The receiver
 * takes only those, so what a proxy adds neither breaks the tag nor reaches the application.
 */
final class SignedMetadata {
    /** Transports and tracers set or rewrite these on the way. They are passed on unsigned. */
    static final Map<String, Name> UNSIGNED = Stream.of(
                    "content-type",
                    "user-agent",
                    "grpc-timeout",
                    "grpc-encoding",
                    "grpc-accept-encoding",
                    "grpc-previous-rpc-attempts",
                    "grpc-trace-bin",
                    "traceparent",
                    "tracestate",
                    "b3",
                    "x-b3-traceid",
                    "x-b3-spanid",
                    "x-b3-parentspanid",
                    "x-b3-sampled",
                    "x-b3-flags")
            .collect(Collectors.toUnmodifiableMap(name -> name, Name::of));

    /** A transport removes or replaces these. They are neither signed nor passed on. */
    private static final Set<String> DROPPED =
            Set.of("connection", "te", "host", "content-length", "grpc-status", "grpc-message");

    /**
     * The names for which gRPC makes a key. It throws for a bare {@code -bin}. Others can stand in a list, which is not
     * yet verified, and in metadata that is being forwarded.
     */
    private static final Pattern VALID_NAME = Pattern.compile("(?!-bin$)[a-z0-9_.-]+");

    private final List<Field> fields = new ArrayList<>();

    private SignedMetadata(Metadata metadata, Collection<String> names) {
        for (String text : new TreeSet<>(names)) {
            if (isSignable(text)) {
                Name name = Name.of(text);
                fields.add(new Field(name, name.valuesIn(metadata)));
            }
        }
    }

    static SignedMetadata toSend(Metadata metadata) {
        return new SignedMetadata(metadata, metadata.keys());
    }

    /** The list needs no tag of its own: a change to it that matters changes {@link #bytes}. */
    static SignedMetadata received(Metadata metadata, List<String> listed) {
        return new SignedMetadata(metadata, listed);
    }

    private static boolean isSignable(String name) {
        return !UNSIGNED.containsKey(name)
                && !DROPPED.contains(name)
                && !name.startsWith("siphash-")
                && VALID_NAME.matcher(name).matches();
    }

    /** The tag, and then each name after a space. */
    String listAfter(String tag) {
        StringBuilder text = new StringBuilder(tag);
        fields.forEach(field -> text.append(' ').append(field.name.text()));
        return text.toString();
    }

    /** What is tagged: for each value, its name and itself, each after its length. */
    byte[] bytes() {
        List<byte[]> parts = new ArrayList<>();
        int length = 0;
        for (Field field : fields) {
            byte[] name = field.name.text().getBytes(US_ASCII);
            for (byte[] value : field.values) {
                parts.add(name);
                parts.add(value);
                length += 2 * Integer.BYTES + name.length + value.length;
            }
        }
        ByteBuffer bytes = ByteBuffer.allocate(length);
        parts.forEach(part -> bytes.putInt(part.length).put(part));
        return bytes.array();
    }

    /** Gives the signed names their signed values. */
    void writeTo(Metadata target) {
        fields.forEach(field -> field.name.set(target, field.values));
    }

    /** What the application may see of the metadata that this came from. */
    Metadata withUnsignedOf(Metadata received) {
        Metadata shown = new Metadata();
        writeTo(shown);
        for (String text : received.keys()) {
            Name name = UNSIGNED.get(text);
            if (name != null) {
                name.set(shown, name.valuesIn(received));
            }
        }
        return shown;
    }

    private record Field(Name name, List<byte[]> values) {}

    /** Reads and writes the values of one name as bytes, whether it is binary or text. */
    record Name(Metadata.Key<byte[]> key, boolean isBinary) {
        private static final Metadata.AsciiMarshaller<byte[]> TEXT = new Metadata.AsciiMarshaller<>() {
            @Override
            public String toAsciiString(byte[] value) {
                return new String(value, US_ASCII);
            }

            @Override
            public byte[] parseAsciiString(String value) {
                // gRPC has put U+FFFD for each byte outside ASCII. As a question mark, that would pass for printable.
                return value.getBytes(UTF_8);
            }
        };

        static Name of(String text) {
            return text.endsWith(Metadata.BINARY_HEADER_SUFFIX)
                    ? new Name(Metadata.Key.of(text, Metadata.BINARY_BYTE_MARSHALLER), true)
                    : new Name(Metadata.Key.of(text, TEXT), false);
        }

        String text() {
            return key.name();
        }

        /** Leaves out text that is not printable, which gRPC does not send. */
        List<byte[]> valuesIn(Metadata metadata) {
            List<byte[]> values = new ArrayList<>();
            for (byte[] value : requireNonNullElse(metadata.getAll(key), List.<byte[]>of())) {
                if (isBinary || isPrintable(value)) {
                    values.add(value);
                }
            }
            return values;
        }

        void set(Metadata metadata, List<byte[]> values) {
            metadata.discardAll(key);
            values.forEach(value -> metadata.put(key, value));
        }

        private static boolean isPrintable(byte[] text) {
            for (byte character : text) {
                if (character < ' ' || character > '~') {
                    return false;
                }
            }
            return true;
        }
    }
}
