package dev.siphash.spring;

import dev.siphash.auth.KeyRing;
import dev.siphash.http.HttpOptions;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code siphash}. Their descriptions here become the metadata that an IDE shows.
 *
 * @param keys The text of the key ring that clients and servers share. Set either this or keys-file.
 * @param keysFile A file that holds the key ring. It is watched, so that a change needs no restart.
 * @param service The name of this service, which its clients give to SipHashClients.calling. Setting it makes the
 *     server refuse unsigned requests.
 * @param replayStore Where accepted requests are remembered: redis, or memory if there is only one server. There is no
 *     default. Leave it out to use a ReplayStore bean.
 * @param exclude Paths that stay open to anyone, each exact or ending in a slash and two asterisks.
 * @param unsignedReplies Paths whose replies are streamed with no proof, such as server-sent events. Their requests are
 *     still verified.
 * @param signedHeaders Headers to sign besides Content-Type and Location. Clients and servers must list the same.
 * @param maxBody The longest request body that the server takes.
 * @param maxReply The longest reply that the server signs, or that a client verifies.
 */
@ConfigurationProperties(SipHashProperties.PREFIX)
record SipHashProperties(
        @Nullable String keys,
        @Nullable String keysFile,
        @Nullable String service,
        @Nullable Store replayStore,
        @DefaultValue List<String> exclude,
        @DefaultValue List<String> unsignedReplies,
        @DefaultValue List<String> signedHeaders,
        @DefaultValue("1MB") DataSize maxBody,
        @DefaultValue("16MB") DataSize maxReply) {
    static final String PREFIX = "siphash";

    enum Store {
        MEMORY,
        REDIS
    }

    /** Refuses settings under which a server would run unprotected, or fail only when it is called. */
    void check() {
        if (service != null) {
            requireName("siphash.service", service);
        } else if (replayStore != null || !exclude.isEmpty() || !unsignedReplies.isEmpty()) {
            throw new IllegalStateException("A server's properties are set, but siphash.service is not, so the server"
                    + " would take unsigned requests. Set it to this service's name");
        }
        if (service != null || hasKeys()) {
            rings(service != null ? service : "check");
        }
    }

    boolean hasKeys() {
        return keys != null || keysFile != null;
    }

    /** The ring for one service, as it stands at each call. */
    Supplier<KeyRing> rings(String purpose) {
        if (keys != null && keysFile != null) {
            throw new IllegalStateException("Both siphash.keys and siphash.keys-file are set. Remove one");
        }
        if (keysFile != null) {
            requireResolved("siphash.keys-file", keysFile);
            return explaining("siphash.keys-file", () -> KeyRing.watch(Path.of(keysFile), purpose));
        }
        if (keys == null) {
            throw new IllegalStateException("There are no keys. Set siphash.keys-file, or siphash.keys");
        }
        requireResolved("siphash.keys", keys);
        KeyRing ring = explaining("siphash.keys", () -> KeyRing.parse(keys).forPurpose(purpose));
        return () -> ring;
    }

    HttpOptions options() {
        HttpOptions body = explaining("siphash.max-body", () -> HttpOptions.DEFAULTS.maxBody(maxBody.toBytes()));
        HttpOptions reply = explaining("siphash.max-reply", () -> body.maxReply(maxReply.toBytes()));
        return explaining("siphash.signed-headers", () -> reply.signedHeaders(signedHeaders.toArray(String[]::new)));
    }

    HttpOptions serverOptions() {
        HttpOptions open = explaining("siphash.exclude", () -> options().exclude(exclude.toArray(String[]::new)));
        return explaining(
                "siphash.unsigned-replies", () -> open.unsignedReplies(unsignedReplies.toArray(String[]::new)));
    }

    /** A name that is off by a space gives other keys, and every call would fail as forged. */
    static void requireName(String what, String name) {
        requireResolved(what, name);
        if (name.isEmpty() || !name.equals(name.strip()) || name.startsWith("\"") || name.startsWith("'")) {
            throw new IllegalStateException(
                    what + " must be a name with no spaces or quotes around it: <" + name + ">");
        }
    }

    /** Boot leaves a placeholder as it is if nothing fills it. */
    private static void requireResolved(String what, String value) {
        if (value.contains("${")) {
            throw new IllegalStateException(what + " refers to a variable that is not set");
        }
    }

    private static <T> T explaining(String property, Supplier<T> value) {
        try {
            return value.get();
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw new IllegalStateException(property + " cannot be used: " + e.getMessage(), e);
        }
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return "SipHashProperties[service=" + service + "]";
    }
}
