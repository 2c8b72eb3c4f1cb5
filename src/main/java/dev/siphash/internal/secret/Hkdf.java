package dev.siphash.internal.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HKDF-SHA-256 (RFC 5869), for outputs of at most one block. */
public final class Hkdf {
    /** The length of a SHA-256 digest, and so of a pseudorandom key and of the longest output. */
    public static final int HASH_LENGTH = 32;

    /** Less material than this cannot fill a SipHash key. */
    public static final int MIN_MATERIAL = 16;

    private static final String HMAC = "HmacSHA256";

    private Hkdf() {}

    /** Section 2.2: a pseudorandom key. An empty salt stands for none. */
    public static byte[] extract(byte[] salt, byte[] material) {
        return hmac(salt.length == 0 ? new byte[HASH_LENGTH] : salt).doFinal(material);
    }

    /** Section 2.3: the first {@code length} bytes of T(1). The parts of {@code info} are joined. */
    public static byte[] expand(byte[] pseudorandomKey, int length, byte[]... info) {
        if (length > HASH_LENGTH) {
            throw new IllegalArgumentException("Only one block can be derived");
        }
        Mac mac = hmac(pseudorandomKey);
        for (byte[] part : info) {
            mac.update(part);
        }
        mac.update((byte) 1);
        return Arrays.copyOf(mac.doFinal(), length);
    }

    /** Text as info. A lone surrogate is refused, since UTF-8 would give it the same key as a question mark. */
    public static byte[] info(String text, String name) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException("The " + name + " has a lone surrogate, which UTF-8 cannot encode");
        }
        return text.getBytes(UTF_8);
    }

    private static Mac hmac(byte[] key) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key, HMAC));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform must supply " + HMAC, e);
        }
    }
}
