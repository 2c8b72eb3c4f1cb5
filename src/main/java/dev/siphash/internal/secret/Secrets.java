package dev.siphash.internal.secret;

import dev.siphash.internal.Bytes;
import java.security.SecureRandom;

/** Makes, checks and converts the secrets of every family. */
public final class Secrets {
    private Secrets() {}

    public static byte[] random(int length) {
        byte[] secret = new byte[length];
        new SecureRandom().nextBytes(secret); // Not a constant, which a native image would freeze.
        return secret;
    }

    public static void checkLength(byte[] secret, int length) {
        if (secret.length != length) {
            throw new IllegalArgumentException("The secret must have " + length + " bytes, but has " + secret.length);
        }
    }

    public static long[] toWords(byte[] secret, int length) {
        checkLength(secret, length);
        long[] words = new long[length / Long.BYTES];
        for (int i = 0; i < words.length; i++) {
            words[i] = Bytes.getLong(secret, Long.BYTES * i);
        }
        return words;
    }

    public static byte[] toBytes(long... words) {
        byte[] secret = new byte[Long.BYTES * words.length];
        for (int i = 0; i < words.length; i++) {
            Bytes.putLong(secret, Long.BYTES * i, words[i]);
        }
        return secret;
    }
}
