import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siphash.HashKey;
import dev.siphash.Hasher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** Prints keyed hashes of files or standard input, in the manner of sha256sum. */
public final class HashFile {
    private static final String USAGE = """
            Usage: HashFile [--algorithm NAME] [--secret-file FILE] [--] [FILE...]
            With no FILE, or when FILE is -, reads standard input. An option's value may also follow "=".
              --algorithm NAME    SipHash128-2-4 (the default), SipHash-c-d, SipHash128-c-d, HalfSipHash-c-d,
                                  HalfSipHash64-c-d, SipTreeHash-2-4, SipTreeHash-1-3, or HighwayHash-64, -128 or -256
              --secret-file FILE  holds the secret in hex, or a key from exportKey, which names its own algorithm;
                                  without it, the variable SIPHASH_SECRET does""";

    private static final Pattern NAMES_ALGORITHM = Pattern.compile("(?i)\\W*(sip|half|highway)");
    private static final int MAX_SECRET_FILE = 4096;
    private static final long PROGRESS_NANOS = 200_000_000;

    private final List<String> files = new ArrayList<>();
    private final byte[] buffer = new byte[64 * 1024];
    private final boolean showsProgress = isTerminal();
    private String algorithm;
    private String secretFile;

    private HashFile() {}

    /** Exits with 1 if a file could not be read or the output written, and with 2 for bad arguments. */
    public static void main(String[] args) {
        try {
            HashFile command = new HashFile();
            command.parse(List.of(args).iterator());
            System.exit(command.hashAll(command.key(command.readSecret())) ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println("HashFile: " + e.getMessage() + "\nTry --help.");
            System.exit(2);
        }
    }

    private void parse(Iterator<String> args) {
        while (args.hasNext()) {
            String arg = args.next();
            String[] option = arg.split("=", 2);
            switch (option[0].equals("--") ? arg : option[0]) {
                case "--algorithm" -> algorithm = valueOf(option, args);
                case "--secret-file" -> secretFile = valueOf(option, args);
                case "--" -> args.forEachRemaining(files::add);
                case "--help" -> System.exit(print(USAGE) ? 0 : 1);
                default -> {
                    if (arg.startsWith("-") && !arg.equals("-")) {
                        throw new IllegalArgumentException("Unknown option " + option[0]);
                    }
                    files.add(arg);
                }
            }
        }
        if (files.isEmpty()) {
            files.add("-");
        }
    }

    /** The value follows an equals sign, or is the next argument. */
    private static String valueOf(String[] option, Iterator<String> args) {
        String value = option.length > 1 ? option[1] : args.hasNext() ? args.next() : "";
        if (value.isEmpty()) {
            throw new IllegalArgumentException(option[0] + " needs a value");
        }
        return value;
    }

    /** System.out throws nothing when a disk is full or a pipe is closed, so it has to be asked. */
    private static boolean print(String line) {
        System.out.println(line);
        if (System.out.checkError()) {
            System.err.println("HashFile: Cannot write to standard output");
            return false;
        }
        return true;
    }

    /** There is no option for the secret itself, since other users can read a command line. */
    private String readSecret() {
        if (secretFile == null) {
            String secret = System.getenv("SIPHASH_SECRET");
            if (secret == null) {
                throw new IllegalArgumentException("No secret: pass --secret-file or set SIPHASH_SECRET");
            }
            return secret;
        }
        try (InputStream in = Files.newInputStream(Path.of(secretFile))) {
            byte[] bytes = in.readNBytes(MAX_SECRET_FILE + 1);
            String text = new String(bytes, UTF_8);
            if (bytes.length > MAX_SECRET_FILE || text.contains("\0") || text.contains("\ufffd")) {
                throw new IllegalArgumentException("The secret file must be a line of hex, saved as ASCII or UTF-8");
            }
            return text;
        } catch (IOException e) { // Without the name, which may be a secret passed by mistake.
            throw new IllegalArgumentException("Cannot read the secret file: " + describe(e));
        }
    }

    private HashKey key(String secret) {
        if (NAMES_ALGORITHM.matcher(secret).lookingAt()) {
            HashKey key = HashKey.parse(secret);
            if (algorithm != null && !algorithm.strip().equalsIgnoreCase(key.algorithm())) {
                throw new IllegalArgumentException("The secret is a " + key + ": leave out --algorithm");
            }
            return key;
        }
        if (algorithm != null && !NAMES_ALGORITHM.matcher(algorithm).lookingAt()) {
            throw new IllegalArgumentException("Unknown algorithm " + algorithm);
        }
        return HashKey.parse((algorithm == null ? "SipHash128-2-4" : algorithm) + ":" + secret);
    }

    private boolean hashAll(HashKey key) {
        boolean allRead = true;
        for (String file : files) {
            // As sha256sum does, so that a name cannot pass for a second line of output.
            String shown = file.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
            try {
                String tag = HexFormat.of().formatHex(tag(key, file));
                if (!print((shown.equals(file) ? "" : "\\") + tag + "  " + shown)) {
                    return false;
                }
            } catch (IOException | InvalidPathException e) {
                System.err.println("HashFile: " + shown + ": " + describe(e));
                allRead = false;
            }
        }
        return allRead;
    }

    private byte[] tag(HashKey key, String file) throws IOException {
        if (file.equals("-")) {
            return tag(key, System.in, 0);
        }
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return tag(key, in, Files.size(Path.of(file)));
        }
    }

    /** Without the progress line, this would be {@code key.newHasher().update(in).tag()}. */
    private byte[] tag(HashKey key, InputStream in, long size) throws IOException {
        Hasher hasher = key.newHasher();
        long done = 0;
        long lastShown = System.nanoTime();
        String line = "";
        try {
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                hasher.update(buffer, 0, length);
                done += length;
                if (showsProgress && System.nanoTime() - lastShown > PROGRESS_NANOS) {
                    line = (done >> 20) + " MiB" + (done <= size ? ", " + 100 * done / size + "%" : "");
                    System.err.print(line + "\r");
                    lastShown = System.nanoTime();
                }
            }
        } finally {
            System.err.print(line.isEmpty() ? "" : " ".repeat(line.length()) + "\r");
        }
        return hasher.tag();
    }

    /** Asks about standard error where the system tells, since System.console() is null when input is piped. */
    private static boolean isTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts|tty).*");
        } catch (IOException notLinux) {
            return System.console() != null;
        }
    }

    private static String describe(Exception e) {
        if (e instanceof NoSuchFileException) {
            return "No such file or directory";
        }
        if (e instanceof AccessDeniedException) {
            return "Permission denied";
        }
        return e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
    }
}
