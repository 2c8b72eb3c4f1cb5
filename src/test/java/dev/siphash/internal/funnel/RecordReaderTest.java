package dev.siphash.internal.funnel;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class RecordReaderTest {
    /** Reflection finds no equals in an interface, which stands in for a record that a tool has damaged. */
    @Test
    void aFailureOfReflectionNamesItsCause() {
        String refusal = (String) RecordReader.plan(Runnable.class);
        assertTrue(refusal.contains("NoSuchMethodException: java.lang.Runnable.equals"), refusal);
        assertFalse(refusal.contains("opens"), refusal);
    }
}
