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

    // Guarded by this.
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

    /** Waits for a look that is under way: after a quiet spell, the ring in hand may have been retired long ago. */
    @Override
    public KeyRing get() {
        long now = nanoTime.getAsLong();
        if (now - lookedAt >= PERIOD_NANOS) {
            News news = lookIfDue(now);
            if (news != null) { // Outside the lock, since a log's handler may have its own, and may sign requests.
                System.getLogger("dev.siphash").log(news.level(), news.text());
            }
        }
        return ring;
    }

    private synchronized @Nullable News lookIfDue(long now) {
        if (now - lookedAt < PERIOD_NANOS) {
            return null;
        }
        try {
            return look();
        } finally {
            lookedAt = nanoTime.getAsLong(); // The end, so that a slow disk is not read again by all who waited.
        }
    }

    private @Nullable News look() {
        String earlierFault = loggedFault;
        try {
            byte[] found = read();
            boolean isNew = !MessageDigest.isEqual(found, contents);
            if (isNew) {
                ring = parse(found);
                contents = found;
            }
            loggedFault = null;
            return isNew || earlierFault != null ? new News(INFO, "Now using the " + ring + " from " + name()) : null;
        } catch (UncheckedIOException | IllegalArgumentException failure) {
            loggedFault = failure.getMessage() + ". The last good one, " + ring + ", stays in use";
            return loggedFault.equals(earlierFault) ? null : new News(WARNING, loggedFault);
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

    private record News(System.Logger.Level level, String text) {}
}
