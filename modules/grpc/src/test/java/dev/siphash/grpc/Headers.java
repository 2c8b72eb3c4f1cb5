package dev.siphash.grpc;

import io.grpc.Metadata;
import java.util.ArrayList;
import java.util.List;

/** Shorthand for metadata whose values are text. */
final class Headers {
    static final Metadata.Key<String> CALL = key("siphash-call");
    static final Metadata.Key<String> PROOF = key("siphash-proof");

    private Headers() {}

    static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    static Metadata of(String... namesAndValues) {
        Metadata metadata = new Metadata();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            metadata.put(key(namesAndValues[i]), namesAndValues[i + 1]);
        }
        return metadata;
    }

    static Metadata copy(Metadata metadata) {
        Metadata copy = new Metadata();
        copy.merge(metadata);
        return copy;
    }

    static List<String> values(Metadata metadata, String name) {
        List<String> values = new ArrayList<>();
        if (metadata.containsKey(key(name))) {
            metadata.getAll(key(name)).forEach(values::add);
        }
        return values;
    }

    static void set(Metadata metadata, String name, String... values) {
        metadata.discardAll(key(name));
        List.of(values).forEach(value -> metadata.put(key(name), value));
    }
}
