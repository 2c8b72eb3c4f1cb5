package dev.siphash.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs other programs to their end. */
public final class Processes {
    public record Result(int status, String out, String err) {}

    private Processes() {}

    /** Starts this JVM again, on the tests' class path and module path. */
    public static ProcessBuilder java(String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-ea", "-cp", System.getProperty("java.class.path")));
        String modulePath = System.getProperty("jdk.module.path");
        if (modulePath != null) {
            command.addAll(List.of("--module-path", modulePath, "--add-modules", "dev.siphash"));
        }
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "SIPHASH_SECRET"));
        return builder;
    }

    public static Result run(ProcessBuilder builder, byte... input) throws IOException, InterruptedException {
        Path in = Files.write(Files.createTempFile("in", null), input);
        Path out = Files.createTempFile("out", null);
        Path err = Files.createTempFile("err", null);
        try {
            Process process = builder.redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            if (!process.waitFor(5, TimeUnit.MINUTES)) {
                process.destroyForcibly();
                throw new AssertionError("Timed out: " + builder.command().get(0));
            }
            return new Result(process.exitValue(), text(out), text(err));
        } finally {
            for (Path file : List.of(in, out, err)) {
                Files.delete(file);
            }
        }
    }

    /** What a program that must succeed prints. */
    public static String output(ProcessBuilder builder, byte... input) throws IOException, InterruptedException {
        Result result = run(builder, input);
        assertEquals(0, result.status(), result.out() + result.err());
        return result.out();
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8).replace("\r\n", "\n");
    }
}
