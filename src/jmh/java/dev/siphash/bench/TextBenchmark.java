package dev.siphash.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import dev.siphash.SipHashKey;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** SipHash-2-4 of a string. */
@State(Scope.Thread)
public class TextBenchmark {
    /** ASCII, or Latin, Cyrillic, Japanese and an emoji; then the length in chars. */
    @Param({"ascii-8", "ascii-24", "ascii-100", "ascii-2048", "other-8", "other-2048"})
    public String text;

    /** Whether {@link Application} runs first. */
    @Param({"clean", "mixed"})
    public String jvm;

    private final SipHashKey key = Inputs.sipKey();
    private final HashFunction guava = Inputs.guava();
    private String string;

    @Setup
    public void setUp() {
        Application.runIf(jvm);
        String unit = text.startsWith("ascii") ? "user:42/" : "a\u00e9\u0436 \u65e5\u672c\ud83d\udcb0";
        int length = Integer.parseInt(text.substring(text.indexOf('-') + 1));
        string = unit.repeat(length / unit.length() + 1).substring(0, length);
        Inputs.requireEqual(utf8(), getBytes());
        Inputs.requireEqual(utf16(), guavaUtf16());
    }

    @Benchmark
    @Label(value = "hashUtf8", row = 1)
    public long utf8() {
        return key.hashUtf8(string);
    }

    @Benchmark
    @Label(value = "getBytes, then hash", row = 2)
    public long getBytes() {
        return key.hash(string.getBytes(UTF_8));
    }

    @Benchmark
    @Label(value = "hashUtf16", row = 3)
    public long utf16() {
        return key.hashUtf16(string);
    }

    @Benchmark
    @Label(value = "Guava's hashUnencodedChars", row = 4)
    public long guavaUtf16() {
        return guava.hashUnencodedChars(string).asLong();
    }
}
