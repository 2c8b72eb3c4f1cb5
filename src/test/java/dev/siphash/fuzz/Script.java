package dev.siphash.fuzz;

import dev.siphash.testing.Keys;
import java.nio.ByteBuffer;

/** Reads a fuzzer's bytes as choices. Past their end every choice is zero. */
final class Script {
    private static final char[] EDGES = {
        0, 0x7f, 0x80, 0xff, 0x7ff, 0x800, 0xd7ff, 0xd800, 0xdbff, 0xdc00, 0xdfff, 0xffff
    };

    private final ByteBuffer bytes;

    Script(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes);
    }

    boolean hasMore() {
        return bytes.hasRemaining();
    }

    /** From 0 to {@code bound - 1}, for a bound up to 65,536. */
    int below(int bound) {
        return (bound <= 256 ? next() : next() << 8 | next()) % bound;
    }

    long number() {
        long value = 0;
        for (int i = 0; i < 8; i++) {
            value = value << 8 | next();
        }
        return value;
    }

    /** Mostly short, sometimes longer than the library's buffers. */
    byte[] data() {
        return Keys.random(below(4) == 3 ? below(5000) : below(40), below(256));
    }

    /** Runs of ASCII, of chars at the edges of the encoding's ranges, and of any char. */
    String text() {
        StringBuilder text = new StringBuilder();
        for (int runs = below(8); runs > 0; runs--) {
            String unit = switch (below(5)) {
                case 0 -> "" + EDGES[below(EDGES.length)];
                case 1 -> "" + (char) below(65_536);
                case 2 -> Character.toString(0x10000 + 16 * below(65_536) + below(16));
                default -> "" + (char) below(128);
            };
            text.append(unit.repeat(below(8) == 7 ? below(2200) : 1 + below(5)));
        }
        return text.toString();
    }

    private int next() {
        return bytes.hasRemaining() ? bytes.get() & 0xff : 0;
    }
}
