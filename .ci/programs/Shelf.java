import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * A folder through which a program meets itself on another build of the library. It runs once with "write FOLDER",
 * which stores its values, and then with "read FOLDER", which gives it the stored ones in their place.
 */
final class Shelf {
    private final boolean writing;
    private final Path folder;

    Shelf(String[] args) throws IOException {
        check(args.length == 2 && args[0].matches("write|read"), "give write or read, and a folder");
        writing = args[0].equals("write");
        folder = Files.createDirectories(Path.of(args[1]));
    }

    /** The writer's bytes. */
    byte[] stored(String name, byte[] value) throws IOException {
        Path file = folder.resolve(name);
        if (writing) {
            Files.write(file, value);
        }
        return Files.readAllBytes(file);
    }

    /** The writer's text. */
    String stored(String name, String value) throws IOException {
        return new String(stored(name, value.getBytes(UTF_8)), UTF_8);
    }

    /** The writer's object, through Java serialization. */
    @SuppressWarnings("unchecked") // The caller's use of the result checks it.
    <T> T serialized(String name, T value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        try (ObjectInputStream in =
                new ObjectInputStream(new ByteArrayInputStream(stored(name, bytes.toByteArray())))) {
            return (T) in.readObject();
        }
    }

    /** Fails unless the writer had the same value. */
    void same(String name, Object value) throws IOException {
        String text = value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
        check(stored(name, text).equals(text), name + " is not what was stored");
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
