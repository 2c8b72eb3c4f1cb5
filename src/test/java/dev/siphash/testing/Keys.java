package dev.siphash.testing;

import dev.siphash.HalfSipHashKey;
import dev.siphash.HashKey;
import dev.siphash.HighwayHashKey;
import dev.siphash.SipHashKey;
import dev.siphash.SipTreeHashKey;
import java.util.HexFormat;
import java.util.SplittableRandom;

/** Keys by algorithm name, and test bytes. */
public final class Keys {
    /** The key 00 01 .. 0f of the SipHash paper. */
    public static final SipHashKey PAPER = SipHashKey.of(counting(0, 16));

    private Keys() {}

    public static int secretLength(String algorithm) {
        return algorithm.startsWith("SipHash") ? 16 : algorithm.startsWith("Half") ? 8 : 32;
    }

    public static HashKey of(String algorithm, byte[] secret) {
        String[] parts = algorithm.split("-");
        int first = Integer.parseInt(parts[1]);
        int last = Integer.parseInt(parts[parts.length - 1]);
        return switch (parts[0]) {
            case "SipHash" -> SipHashKey.of(secret).withRounds(first, last);
            case "SipHash128" -> SipHashKey.of(secret).withTagBits(128).withRounds(first, last);
            case "HalfSipHash" -> HalfSipHashKey.of(secret).withRounds(first, last);
            case "HalfSipHash64" ->
                HalfSipHashKey.of(secret).withRounds(first, last).withTagBits(64);
            case "SipTreeHash" -> SipTreeHashKey.of(secret).withRounds(first, last);
            case "HighwayHash" -> HighwayHashKey.of(secret).withTagBits(first);
            default -> throw new IllegalArgumentException(algorithm);
        };
    }

    public static HashKey of(String algorithm) {
        return of(algorithm, random(secretLength(algorithm), 99));
    }

    public static byte[] counting(int first, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (first + i);
        }
        return bytes;
    }

    public static byte[] random(int length, long seed) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    public static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
