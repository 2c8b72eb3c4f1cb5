package dev.siphash.project;

import dev.siphash.testing.Snippets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class SnippetsTest {
    /** The packages that the manual's snippets leave out of their imports. */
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
    Stream<DynamicTest> theReadmeAndTheUpgradeStepsRunAsCopied(@TempDir Path folder) throws IOException {
        return Snippets.AS_COPIED.in(folder, "README.md", "CHANGELOG.md");
    }

    @TestFactory
    Stream<DynamicTest> everyOtherSnippetRuns(@TempDir Path folder) throws IOException {
        return new Snippets(IMPORTS, "", "").in(folder, "docs", "src/main/java");
    }
}
