package dev.siphash.internal.sip;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Kernel;

/**
 * SipHash-c-d, from Aumasson and Bernstein, <a href="https://eprint.iacr.org/2012/351">SipHash: a fast short-input
 * PRF</a>. The state is {@code v0, v1, v2, v3}, and {@link #absorb} takes any number of whole words.
 *
 * <p>The subclasses repeat the round, because a Java method cannot return four words and a state object is allocated
 * wherever C2 declines to inline. Each round is the same two lines, one for each half, so that a wrong character
 * shows. {@link GeneralSipKernel} is the one to read first.
 */
public abstract class SipKernel extends Kernel {
    // These spell "somepseudorandomlygeneratedbytes" in ASCII.
    public static final long C0 = 0x736f6d6570736575L;
    public static final long C1 = 0x646f72616e646f6dL;
    public static final long C2 = 0x6c7967656e657261L;
    public static final long C3 = 0x7465646279746573L;

    /** Rounds for each word. */
    public final int c;

    /** Rounds for each word of the tag. */
    public final int d;

    /** Whether the tag has 128 bits. */
    public final boolean wide;

    /** What {@code v2} is XORed with before the final rounds. */
    public final long finalMark;

    SipKernel(int c, int d, boolean wide) {
        super(wide ? 16 : 8);
        this.c = c;
        this.d = d;
        this.wide = wide;
        this.finalMark = wide ? 0xee : 0xff;
    }

    @Override
    public final String algorithm() {
        return (wide ? "SipHash128-" : "SipHash-") + c + "-" + d;
    }

    /** The first tag word of a message under 16 bytes, held in two little-endian words, zero past its length. */
    public abstract long hashShort(long[] state, long low, long high, int length);

    public static long[] initialState(long k0, long k1, boolean wide) {
        return new long[] {k0 ^ C0, k1 ^ C1 ^ (wide ? 0xee : 0), k0 ^ C2, k1 ^ C3};
    }

    /** The bytes left over, with the length mod 256 in the top byte. */
    public static long lastWord(Object in, int offset, int length) {
        return withLength(Bytes.tail(in, offset, length), length);
    }

    public static long withLength(long rest, int length) {
        return rest | ((long) length << 56);
    }
}
