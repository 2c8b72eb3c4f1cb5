package dev.siphash.bench;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.siphash.SipHashKey;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secrets and messages of every benchmark. The native program uses the same ones. */
public final class Inputs {
    private Inputs() {}

    /** Covers every byte value. None of the hashes has timing that depends on the bytes. */
    public static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (i * 167 + 13);
        }
        return bytes;
    }

    static SipHashKey sipKey() {
        return SipHashKey.of(bytes(16));
    }

    static HashFunction guava() {
        ByteBuffer secret = ByteBuffer.wrap(bytes(16)).order(LITTLE_ENDIAN);
        return Hashing.sipHash24(secret.getLong(), secret.getLong());
    }

    static Mac keyed(Mac mac) throws GeneralSecurityException {
        mac.init(new SecretKeySpec(bytes(16), mac.getAlgorithm()));
        return mac;
    }

    /** For a set-up method: stops the run unless contenders for one function give one answer. */
    static void requireEqual(Object first, Object... others) {
        if (!Arrays.stream(others).allMatch(other -> Objects.deepEquals(first, other))) {
            throw new IllegalStateException(
                    "Contenders disagree: " + Arrays.deepToString(new Object[] {first, others}));
        }
    }

    static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }

    /** Distinct strings of 5 to 13 letters, 9 on average. */
    static String[] words(int count) {
        SplittableRandom random = new SplittableRandom(1);
        String[] words = new String[count];
        for (int i = 0; i < count; i++) {
            char[] word = new char[5 + random.nextInt(5) + random.nextInt(5)];
            // The first five letters spell a number that no other word has, as the multiplier is prime to 26.
            long serial = i * 7_368_787L;
            for (int at = 0; at < word.length; at++, serial /= 26) {
                word[at] = (char) ('a' + (at < 5 ? serial % 26 : random.nextInt(26)));
            }
            words[i] = new String(word);
        }
        return words;
    }
}
