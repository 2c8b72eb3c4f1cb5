package dev.siphash.bench;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.siphash.SipHashKey;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secrets and messages of every benchmark. The native program uses the same ones. */
final class Inputs {
    private Inputs() {}

    /** Numbers that look random and are never negative, from Knuth's generator, which is two lines in C too. */
    static PrimitiveIterator.OfInt numbers() {
        return LongStream.iterate(1, Inputs::step)
                .skip(1)
                .mapToInt(state -> (int) (state >>> 33))
                .iterator();
    }

    /** The low bytes of {@link #numbers}. */
    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        long state = 1;
        for (int i = 0; i < length; i++) {
            state = step(state);
            bytes[i] = (byte) (state >>> 33);
        }
        return bytes;
    }

    private static long step(long state) {
        return state * 6364136223846793005L + 1442695040888963407L;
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

    /** Stops the run unless contenders for one function give one answer. */
    static void requireEqual(Object first, Object... others) {
        if (!Arrays.stream(others).allMatch(other -> Objects.deepEquals(first, other))) {
            throw new IllegalStateException("The contenders give different answers");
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
