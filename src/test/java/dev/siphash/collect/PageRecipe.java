package dev.siphash.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** The code under a heading of docs/recipes.md, compiled, so that a test uses what a reader would copy. */
final class PageRecipe {
    private final Method method;

    /** Compiles the heading's first snippet into a new folder under the given one. It returns the given expression. */
    PageRecipe(Path parent, String heading, String result) throws IOException, ReflectiveOperationException {
        this(parent, Path.of("docs", "recipes.md"), "\n## " + heading + "\n", result);
    }

    /** The same for the first snippet after some words on any page. */
    PageRecipe(Path parent, Path page, String words, String result) throws IOException, ReflectiveOperationException {
        Matcher snippet = Pattern.compile("(?s)" + Pattern.quote(words) + ".*?```java\n(.*?)```")
                .matcher(Files.readString(page));
        assertTrue(snippet.find(), words);
        Map<Boolean, String> byIsImport = snippet.group(1)
                .lines()
                .collect(Collectors.partitioningBy(line -> line.startsWith("import "), Collectors.joining("\n")));
        Path folder = Files.createTempDirectory(parent, "recipe");
        Path source = Files.writeString(
                folder.resolve("Recipe.java"), """
                import dev.siphash.*; import dev.siphash.collect.*; import java.util.*;
                %s
                public class Recipe { public static Object run() throws Exception {
                %s
                return %s; }}
                """.formatted(byIsImport.get(true), byIsImport.get(false), result));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String classPath = System.getProperty("java.class.path");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", "-encoding", "UTF-8", "-cp", classPath, source.toString());
        assertEquals(0, status, errors.toString(UTF_8));
        method = new URLClassLoader(new URL[] {folder.toUri().toURL()})
                .loadClass("Recipe")
                .getMethod("run");
    }

    @SuppressWarnings("unchecked")
    <T> T run() {
        try {
            return (T) method.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
