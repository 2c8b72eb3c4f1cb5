package dev.siphash.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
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
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs, with assertions on, every Java snippet in the Markdown pages and the Javadoc. */
class SnippetsTest {
    private static final Pattern SNIPPET =
            Pattern.compile("```java\n(.*?)```|<pre>\\{@code\n(.*?)}</pre>", Pattern.DOTALL);

    /** The packages that snippets leave out of their imports. */
    private static final String IMPORTS = Stream.of(
                    "dev.siphash",
                    "dev.siphash.auth",
                    "dev.siphash.collect",
                    "dev.siphash.jca",
                    "java.nio",
                    "java.security",
                    "java.time",
                    "java.util",
                    "javax.crypto",
                    "javax.crypto.spec")
            .map(name -> "import " + name + ".*;\n")
            .collect(Collectors.joining("", "import static java.nio.charset.StandardCharsets.UTF_8;\n", ""));

    @TestFactory
    Stream<DynamicTest> everySnippetRuns(@TempDir Path folder) throws IOException {
        List<Path> pages = new ArrayList<>(List.of(Path.of("README.md"), Path.of("CONTRIBUTING.md")));
        for (String root : List.of("docs", "src/main/java")) {
            try (Stream<Path> files = Files.walk(Path.of(root))) {
                files.filter(file -> file.toString().matches(".*\\.(md|java)")).forEach(pages::add);
            }
        }
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : pages) {
            Matcher snippet = SNIPPET.matcher(Files.readString(page));
            while (snippet.find()) {
                String code = snippet.group(1) != null
                        ? snippet.group(1)
                        : snippet.group(2).replaceAll("(?m)^ *\\* ?", "");
                String name = "Snippet" + tests.size();
                tests.add(dynamicTest(
                        page + ": " + code.lines().findFirst().orElseThrow(), () -> run(folder, name, code)));
            }
        }
        assertTrue(tests.size() > 10);
        return tests.stream();
    }

    private static void run(Path folder, String name, String code) throws Exception {
        Map<Boolean, String> byIsImport = code.lines()
                .collect(Collectors.partitioningBy(line -> line.startsWith("import "), Collectors.joining("\n")));
        Path source = Files.writeString(
                folder.resolve(name + ".java"),
                IMPORTS + byIsImport.get(true) + "public class " + name
                        + " { public static void run() throws Exception {\n" + byIsImport.get(false) + "\n}}");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        String classPath = System.getProperty("java.class.path");
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, "-proc:none", "-encoding", "UTF-8", "-cp", classPath, source.toString());
        assertEquals(0, status, errors.toString(UTF_8));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            loader.setDefaultAssertionStatus(true);
            loader.loadClass(name).getMethod("run").invoke(null);
        }
    }
}
