package dev.siphash.bench;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.siphash.SipHashKey;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.macs.SipHash;
import org.bouncycastle.crypto.params.KeyParameter;

/** The secrets and messages of every benchmark. The native program uses the same ones. */
public final class Inputs {
    private static final String LETTERS = "eeeeeetttttaaaaooooiiiinnnnsssrrrhhhllddccumwfgypbvkjxqz";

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

    static <T extends SipHash> T keyed(T bouncyCastle) {
        bouncyCastle.init(new KeyParameter(bytes(16)));
        return bouncyCastle;
    }

    static Mac keyed(Mac mac) throws GeneralSecurityException {
        mac.init(new SecretKeySpec(bytes(16), mac.getAlgorithm()));
        return mac;
    }

    static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }

    /** Distinct strings of 3 to 13 letters, 8 on average, with about the letter frequencies of English. */
    static String[] words(int count) {
        SplittableRandom random = new SplittableRandom(1);
        Set<String> words = new LinkedHashSet<>();
        while (words.size() < count) {
            char[] word = new char[3 + random.nextInt(6) + random.nextInt(6)];
            for (int i = 0; i < word.length; i++) {
                word[i] = LETTERS.charAt(random.nextInt(LETTERS.length()));
            }
            words.add(new String(word));
        }
        return words.toArray(String[]::new);
    }

    static <T> T[] shuffled(T[] values) {
        T[] copy = values.clone();
        Collections.shuffle(Arrays.asList(copy), new Random(2));
        return copy;
    }
}
