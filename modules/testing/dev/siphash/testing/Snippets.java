package dev.siphash.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;

/**
 * Compiles and runs, with assertions on, the Java snippets in Markdown pages and Javadoc. A snippet is imports and
 * statements.
 *
 * @param imports Java source that stands before each snippet's own imports
 * @param before statements that declare what a snippet may take as given
 * @param after statements that check what it did
 */
public record Snippets(String imports, String before, String after) {
    /** Gives a snippet nothing that a reader who copies it would not have. */
    public static final Snippets AS_COPIED = new Snippets("", "", "");

    private static final Pattern SNIPPET =
            Pattern.compile("```java\n(.*?)```|<pre>\\{@code\n(.*?)}</pre>", Pattern.DOTALL);

    /** A test for each snippet in these files and folders, which must hold at least one. */
    public Stream<DynamicTest> in(Path scratch, String... roots) throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages(roots)) {
            Matcher snippet = SNIPPET.matcher(Files.readString(page));
            while (snippet.find()) {
                String code = snippet.group(1) != null
                        ? snippet.group(1)
                        : snippet.group(2).replaceAll("(?m)^ *\\* ?", "");
                tests.add(dynamicTest(page + ": " + code.lines().findFirst().orElseThrow(), () -> run(scratch, code)));
            }
        }
        assertFalse(tests.isEmpty(), "no snippet was found");
        return tests.stream();
    }

    private static List<Path> pages(String... roots) throws IOException {
        List<Path> pages = new ArrayList<>();
        for (String root : roots) {
            try (Stream<Path> files = Files.walk(Path.of(root))) {
                files.filter(file -> file.toString().matches(".*\\.(md|java)")).forEach(pages::add);
            }
        }
        return pages;
    }

    private void run(Path scratch, String code) throws Exception {
        Map<Boolean, String> byIsImport = code.lines()
                .collect(Collectors.partitioningBy(line -> line.startsWith("import "), Collectors.joining("\n")));
        Path folder = Files.createTempDirectory(scratch, "snippet");
        Path source = Files.writeString(
                folder.resolve("Snippet.java"),
                "%s%n%s%npublic class Snippet { public static void run() throws Exception {%n%s%n%s%n%s%n}}"
                        .formatted(imports, byIsImport.get(true), before, byIsImport.get(false), after));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String classPath = System.getProperty("java.class.path");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", "-encoding", "UTF-8", "-cp", classPath, source.toString());
        assertEquals(0, status, errors.toString(UTF_8));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            loader.setDefaultAssertionStatus(true);
            loader.loadClass("Snippet").getMethod("run").invoke(null);
        }
    }
}
