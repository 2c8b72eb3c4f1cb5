package dev.siphash.project;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the public API to the committed list in public-api.txt. Lines may be added to it, and never removed. */
class PublicApiTest {
    private static final Path LIST = Path.of("src", "test", "resources", "public-api.txt");
    private static final Path SOURCES = Path.of("src", "main", "java");

    @Test
    void nothingPublicDisappearsOrAppearsByAccident() throws Exception {
        Set<String> actual = new TreeSet<>();
        Matcher exports =
                Pattern.compile("exports (.*);").matcher(Files.readString(SOURCES.resolve("module-info.java")));
        while (exports.find()) {
            for (String file :
                    SOURCES.resolve(exports.group(1).replace('.', '/')).toFile().list()) {
                if (file.matches("[A-Z].*\\.java")) {
                    describe(Class.forName(exports.group(1) + "." + file.replace(".java", "")), actual);
                }
            }
        }
        Files.write(Path.of("target", "public-api.txt"), actual);
        List<String> promised = Files.readAllLines(LIST);
        assertEquals(
                List.of(),
                promised.stream().filter(line -> !actual.contains(line)).toList(),
                "This breaks users");
        actual.removeAll(promised);
        assertEquals(Set.of(), actual, "If these should be public for good, add them to " + LIST);
    }

    private static void describe(Class<?> type, Set<String> lines) {
        if (!isVisible(type.getModifiers())) {
            return;
        }
        lines.add(type.toGenericString());
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class)
                .forEach(parent -> lines.add(type.getName() + " is a " + parent.getTypeName()));
        Stream.<Executable>concat(Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                .forEach(member -> lines.add(member.toGenericString()));
        Stream.of(type.getDeclaredFields())
                .filter(field -> isVisible(field.getModifiers()) && !field.isSynthetic())
                .forEach(field -> lines.add(field.toGenericString()));
        Stream.of(type.getDeclaredClasses()).forEach(nested -> describe(nested, lines));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
