package dev.siphash.internal.sip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of the unrolled kernel's methods C2 may inline. A few bytes decide that, and no hash would show a change. */
class InliningTest {
    /** HotSpot's {@code FreqInlineSize}. */
    private static final int MOST_BYTES_INLINED = 325;

    private static final String LISTING = disassemble(UnrolledSipKernel.class);

    @ParameterizedTest
    @ValueSource(strings = {"hash", "hashShort", "tail", "tagWord", "lastThreeRounds"})
    void shortMessagesNeedNoCall(String method) {
        int bytes = bytesOf(method);
        assertTrue(bytes <= MOST_BYTES_INLINED, method + " has " + bytes + " bytes");
    }

    @Test
    void longMessagesAreCompiledApartFromTheirCallers() {
        int bytes = bytesOf("hashLongMessage");
        assertTrue(bytes > MOST_BYTES_INLINED, "hashLongMessage has " + bytes + " bytes");
    }

    /** Each of these methods ends with a return, which takes one byte. */
    private static int bytesOf(String method) {
        Matcher lastInstruction = Pattern.compile("(?s)long " + method + "\\(.*?(\\d+): lreturn\\R\\R")
                .matcher(LISTING);
        assertTrue(lastInstruction.find(), "There is no method " + method);
        return Integer.parseInt(lastInstruction.group(1)) + 1;
    }

    private static String disassemble(Class<?> type) {
        StringWriter listing = new StringWriter();
        PrintWriter out = new PrintWriter(listing);
        String file = type.getResource(type.getSimpleName() + ".class").toString();
        assertEquals(0, ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-p", "-c", file));
        return listing.toString();
    }
}
