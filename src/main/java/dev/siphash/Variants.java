package dev.siphash;

/** Checks the round counts and tag widths that SipHash and HalfSipHash have in common. */
final class Variants {
    private static final int MAX_ROUNDS = 64;

    private Variants() {}

    static void checkRounds(int c, int d) {
        if (c < 1 || c > MAX_ROUNDS || d < 1 || d > MAX_ROUNDS) {
            throw new IllegalArgumentException(
                    "Round counts must be from 1 to " + MAX_ROUNDS + ", but are " + c + " and " + d);
        }
    }

    /** Whether {@code bits} asks for two words of tag and not one. */
    static boolean isWide(int bits, int wordBits) {
        if (bits != wordBits && bits != 2 * wordBits) {
            throw new IllegalArgumentException(
                    "The tag must have " + wordBits + " or " + 2 * wordBits + " bits, not " + bits);
        }
        return bits != wordBits;
    }
}
