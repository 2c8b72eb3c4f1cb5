package dev.siphash.auth;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The ring in a file. It compares contents, since a file can change and keep both its size and its time. */
final class RingFile implements Supplier<KeyRing> {
    private static final long PERIOD_NANOS = 1_000_000_000;

    /** Room for the most secrets, each of the greatest length, in hex. */
    private static final int MAX_BYTES = 256 * 1024;

    private final Path file;
    private final String purpose;
    private final LongSupplier nanoTime;

    private volatile KeyRing ring;
    private volatile long lookedAt;

    /** One thread looks, while the others go on with the ring that there is. It guards the fields below. */
    private final AtomicBoolean looking = new AtomicBoolean();

    private byte[] contents;
    private @Nullable String loggedFault;

    RingFile(Path file, String purpose, LongSupplier nanoTime) {
        this.file = file;
        this.purpose = purpose;
        this.nanoTime = nanoTime;
        this.lookedAt = nanoTime.getAsLong();
        this.contents = read();
        this.ring = parse(contents);
    }

    @Override
    public KeyRing get() {
        long now = nanoTime.getAsLong();
        if (now - lookedAt >= PERIOD_NANOS && looking.compareAndSet(false, true)) {
            try {
                if (now - lookedAt >= PERIOD_NANOS) { // Another thread may just have finished.
                    lookedAt = now;
                    look();
                }
            } finally {
                looking.set(false);
            }
        }
        return ring;
    }

    private void look() {
        try {
            byte[] found = read();
            boolean isNew = !MessageDigest.isEqual(found, contents);
            if (isNew) {
                ring = parse(found);
                contents = found;
            }
            if (isNew || loggedFault != null) {
                log(INFO, "Now using the " + ring + " from " + name());
            }
            loggedFault = null;
        } catch (UncheckedIOException | IllegalArgumentException fault) {
            String text = fault.getMessage() + ". The last good one, " + ring + ", stays in use";
            if (!text.equals(loggedFault)) {
                loggedFault = text;
                log(WARNING, text);
            }
        }
    }

    private KeyRing parse(byte[] bytes) {
        if (bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException("No key ring is as long as " + name() + ", which is over 256 KiB");
        }
        try {
            return KeyRing.parse(new String(bytes, UTF_8)).forPurpose(purpose);
        } catch (IllegalArgumentException fault) {
            throw new IllegalArgumentException("Cannot use " + name() + ". " + fault.getMessage(), fault);
        }
    }

    private byte[] read() {
        if (!Files.isRegularFile(file)) { // Opening a pipe would block.
            String cause =
                    Files.notExists(file) ? "there is no such file" : "it is not a regular file, or access is denied";
            throw new UncheckedIOException("Cannot read " + name() + ": " + cause, new IOException(cause));
        }
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(MAX_BYTES + 1);
        } catch (IOException fault) {
            throw new UncheckedIOException("Cannot read " + name() + ": " + fault, fault);
        }
    }

    /** A path that leads nowhere is not shown, since it may be a secret that was given in its place. */
    private String name() {
        Path folder = file.getParent();
        boolean isPath = Files.exists(file) || (file.getNameCount() > 1 && folder != null && Files.exists(folder));
        return isPath ? "the key file " + file : "the key file for " + purpose;
    }

    private static void log(System.Logger.Level level, String text) {
        System.getLogger("dev.siphash").log(level, text);
    }
}
