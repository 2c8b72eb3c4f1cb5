package dev.siphash;

import dev.siphash.internal.secret.HexSecret;
import dev.siphash.internal.secret.Secrets;
import dev.siphash.internal.tree.SipTreeKernel;

/**
 * A 32-byte secret for SipTreeHash, which runs four SipHash lanes side by side. A new key computes SipTreeHash-2-4.
 * Tags have 64 bits, and are unrelated to SipHash's.
 *
 * <p>It is faster than {@link SipHashKey} on long messages, most of all with {@linkplain Simd vector instructions}.
 * <b>It is not a MAC to rely on:</b> two messages collide inside one lane after about 2<sup>32</sup> tries.
 */
public final class SipTreeHashKey extends HashKey {
    private static final int SECRET_LENGTH = 32;

    private final long[] secret;

    private SipTreeHashKey(long[] secret, SipTreeKernel kernel) {
        super(kernel, kernel.initialState(secret));
        this.secret = secret;
    }

    /** {@return a key with a new secret from {@link java.security.SecureRandom}} */
    public static SipTreeHashKey random() {
        return of(Secrets.random(SECRET_LENGTH));
    }

    /**
     * {@return the key with the given secret}
     *
     * @param secret 32 bytes, which are copied
     * @throws IllegalArgumentException if the length is wrong
     */
    public static SipTreeHashKey of(byte[] secret) {
        return new SipTreeHashKey(Secrets.toWords(secret, SECRET_LENGTH), SipTreeKernel.TREE_2_4);
    }

    /**
     * {@return the key whose secret is written in hex}
     *
     * @param hex 64 hex digits, in any form that {@link SipHashKey#fromHex} takes
     * @throws IllegalArgumentException if the text holds anything else, or the wrong number of digits
     */
    public static SipTreeHashKey fromHex(CharSequence hex) {
        return of(HexSecret.parse(hex, SECRET_LENGTH));
    }

    /**
     * {@return the key that {@link #exportKey} wrote, with its rounds}
     *
     * @param text as for {@link HashKey#parse}
     * @throws IllegalArgumentException if the text is not a key, or is one of another family
     */
    public static SipTreeHashKey parse(CharSequence text) {
        return KeyText.parse(text, SipTreeHashKey.class);
    }

    /**
     * {@return a key with this secret for SipTreeHash-1-3 or SipTreeHash-2-4}
     *
     * @param c 1 or 2
     * @param d 3 if {@code c} is 1, and 4 if it is 2
     * @throws IllegalArgumentException for any other pair
     */
    public SipTreeHashKey withRounds(int c, int d) {
        if (c == 1 && d == 3) {
            return new SipTreeHashKey(secret, SipTreeKernel.TREE_1_3);
        }
        if (c == 2 && d == 4) {
            return new SipTreeHashKey(secret, SipTreeKernel.TREE_2_4);
        }
        throw new IllegalArgumentException("SipTreeHash has 1-3 or 2-4 rounds, not " + c + "-" + d);
    }

    @Override
    public byte[] exportSecret() {
        return Secrets.toBytes(secret);
    }
}
