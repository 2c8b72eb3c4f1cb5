package dev.siphash;

import dev.siphash.internal.highway.HighwayKernel;
import dev.siphash.internal.secret.HexSecret;
import dev.siphash.internal.secret.Secrets;

/**
 * A 32-byte secret for HighwayHash (Alakuijala, Cox and Wassenberg, 2016). A new key has 64-bit tags.
 *
 * <p>With {@linkplain Simd vector instructions} it is the fastest function here on long messages, though slower than
 * SipHash on short ones. Its authors claim a MAC only for short-lived messages, and call their analysis preliminary.
 */
public final class HighwayHashKey extends HashKey {
    private static final int SECRET_LENGTH = 32;

    private final long[] secret;

    private HighwayHashKey(long[] secret, HighwayKernel kernel) {
        super(kernel, kernel.initialState(secret));
        this.secret = secret;
    }

    /** {@return a key with a new secret from {@link java.security.SecureRandom}} */
    public static HighwayHashKey random() {
        return of(Secrets.random(SECRET_LENGTH));
    }

    /**
     * {@return the key with the given secret}
     *
     * @param secret 32 bytes, which are copied
     * @throws IllegalArgumentException if the length is wrong
     */
    public static HighwayHashKey of(byte[] secret) {
        return new HighwayHashKey(Secrets.toWords(secret, SECRET_LENGTH), HighwayKernel.HIGHWAY_64);
    }

    /**
     * {@return the key whose secret is written in hex}
     *
     * @param hex 64 hex digits, in any form that {@link SipHashKey#fromHex} takes
     * @throws IllegalArgumentException if the text holds anything else, or the wrong number of digits
     */
    public static HighwayHashKey fromHex(CharSequence hex) {
        return of(HexSecret.parse(hex, SECRET_LENGTH));
    }

    /**
     * {@return the key that {@link #exportKey} wrote, with its tag width}
     *
     * @param text as for {@link HashKey#parse}
     * @throws IllegalArgumentException if the text is not a key, or is one of another family
     */
    public static HighwayHashKey parse(CharSequence text) {
        return KeyText.parse(text, HighwayHashKey.class);
    }

    /**
     * {@return a key with this secret for another tag width} The widths are different functions.
     *
     * @param bits 64, 128 or 256
     * @throws IllegalArgumentException for any other width
     */
    public HighwayHashKey withTagBits(int bits) {
        return switch (bits) {
            case 64 -> new HighwayHashKey(secret, HighwayKernel.HIGHWAY_64);
            case 128 -> new HighwayHashKey(secret, HighwayKernel.HIGHWAY_128);
            case 256 -> new HighwayHashKey(secret, HighwayKernel.HIGHWAY_256);
            default -> throw new IllegalArgumentException("The tag must have 64, 128 or 256 bits, not " + bits);
        };
    }

    @Override
    public byte[] exportSecret() {
        return Secrets.toBytes(secret);
    }
}
