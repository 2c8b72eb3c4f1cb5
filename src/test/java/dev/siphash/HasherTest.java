package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HasherTest {
    private final byte[] start = Keys.random(700, 1);
    private final Hasher hasher = Keys.PAPER.newHasher().update(start);

    @Test
    void aFunnelThatThrowsAppendsNothing() {
        List<Object> value = List.of("x".repeat(5000), new Object());
        assertThrows(IllegalArgumentException.class, () -> hasher.update(value, Funnel.standard()));
        assertEquals(Model.paperHash(start), hasher.hash());
    }

    @Test
    void aFileThatCannotBeReadAppendsNothing(@TempDir Path folder) {
        assertThrows(NoSuchFileException.class, () -> hasher.update(folder.resolve("missing")));
        assertThrows(IOException.class, () -> hasher.update(folder));
        assertEquals(Model.paperHash(start), hasher.hash());
    }

    @Test
    void aStreamThatStallsAndFailsKeepsWhatWasRead() {
        InputStream failing = new InputStream() {
            private final Iterator<Integer> lengths = List.of(1, 0, 2).iterator();

            @Override
            public int read() {
                throw new AssertionError("read a byte at a time");
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (!lengths.hasNext()) {
                    throw new IOException("timed out");
                }
                Arrays.fill(buffer, offset, offset + length, (byte) 7);
                return lengths.next();
            }
        };
        assertThrows(IOException.class, () -> hasher.update(failing));
        assertEquals(Model.paperHash(Model.join(start, Keys.hex("070707"))), hasher.hash());
    }

    @Test
    void aSurrogatePairCutInTwoIsTwoLoneSurrogates() {
        assertEquals(
                Model.paperHash(Keys.hex("eda0bd edb2b0")),
                hasher.reset().updateUtf8("\ud83d").updateUtf8("\udcb0").hash());
    }
}
