package dev.siphash;

import dev.siphash.internal.Variants;
import dev.siphash.internal.halfsip.HalfSipKernel;
import dev.siphash.internal.secret.HexSecret;
import dev.siphash.internal.secret.Secrets;

/**
 * An 8-byte secret for HalfSipHash, which is SipHash on 32-bit words. A new key computes HalfSipHash-2-4 with 32-bit
 * tags.
 *
 * <p>Use it to match other systems: on a 64-bit JVM it is slower than {@link SipHashKey}. <b>Do not use it as a
 * MAC.</b> Its key has only 64 bits, and Linux advises it for hash tables only, with its output kept secret.
 */
public final class HalfSipHashKey extends HashKey {
    private static final int SECRET_LENGTH = 8;

    private final long[] secret;

    private HalfSipHashKey(long[] secret, HalfSipKernel kernel) {
        super(kernel, kernel.initialState(secret));
        this.secret = secret;
    }

    /** {@return a key with a new secret from {@link java.security.SecureRandom}} */
    public static HalfSipHashKey random() {
        return of(Secrets.random(SECRET_LENGTH));
    }

    /**
     * {@return the key with the given secret}
     *
     * @param secret 8 bytes, which are copied
     * @throws IllegalArgumentException if the length is wrong
     */
    public static HalfSipHashKey of(byte[] secret) {
        return new HalfSipHashKey(Secrets.toWords(secret, SECRET_LENGTH), new HalfSipKernel(2, 4, false));
    }

    /**
     * {@return the key whose secret is written in hex}
     *
     * @param hex 16 hex digits, in any form that {@link SipHashKey#fromHex} takes
     * @throws IllegalArgumentException if the text holds anything else, or the wrong number of digits
     */
    public static HalfSipHashKey fromHex(CharSequence hex) {
        return of(HexSecret.parse(hex, SECRET_LENGTH));
    }

    /**
     * {@return the key that {@link #exportKey} wrote, with its rounds and tag width}
     *
     * @param text as for {@link HashKey#parse}
     * @throws IllegalArgumentException if the text is not a key, or is one of another family
     */
    public static HalfSipHashKey parse(CharSequence text) {
        return KeyText.parse(text, HalfSipHashKey.class);
    }

    /**
     * {@return a key with this secret and tag width for HalfSipHash-c-d}
     *
     * @param c the rounds for each four bytes of message, 1 to 64
     * @param d the rounds for each four bytes of tag, 1 to 64
     * @throws IllegalArgumentException if either is out of range
     */
    public HalfSipHashKey withRounds(int c, int d) {
        Variants.checkRounds(c, d);
        return new HalfSipHashKey(secret, ((HalfSipKernel) kernel).withRounds(c, d));
    }

    /**
     * {@return a key with this secret and these rounds for another tag width} The two widths are different functions.
     *
     * @param bits 32 or 64
     * @throws IllegalArgumentException for any other width
     */
    public HalfSipHashKey withTagBits(int bits) {
        return new HalfSipHashKey(secret, ((HalfSipKernel) kernel).withWide(Variants.isWide(bits, Integer.SIZE)));
    }

    @Override
    public byte[] exportSecret() {
        return Secrets.toBytes(secret);
    }
}
