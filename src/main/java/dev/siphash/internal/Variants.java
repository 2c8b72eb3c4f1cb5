package dev.siphash.internal;

/** Checks the round counts and tag widths that SipHash and HalfSipHash have in common. */
public final class Variants {
    private static final int MAX_ROUNDS = 64;

    private Variants() {}

    public static void checkRounds(int c, int d) {
        if (c < 1 || c > MAX_ROUNDS || d < 1 || d > MAX_ROUNDS) {
            throw new IllegalArgumentException(
                    "Round counts must be from 1 to " + MAX_ROUNDS + ", but are " + c + " and " + d);
        }
    }

    /** Whether {@code bits} asks for two words of tag and not one. */
    public static boolean isWide(int bits, int wordBits) {
        if (bits != wordBits && bits != 2 * wordBits) {
            throw new IllegalArgumentException(
                    "The tag must have " + wordBits + " or " + 2 * wordBits + " bits, not " + bits);
        }
        return bits != wordBits;
    }
}
