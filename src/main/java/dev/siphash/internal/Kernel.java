package dev.siphash.internal;

/**
 * One hash function, without a key: all that a family has to supply.
 *
 * <p>A kernel is immutable, and calls nothing that buffers or encodes. Its state is a {@code long[]} that the caller
 * owns. A key holds the initial state and never changes it, so a one-shot hash is a single call of {@link #finish}. A
 * stream copies that state and calls {@link #absorb} first. Messages and tags are {@linkplain Bytes memory}, whose
 * ranges the caller has checked.
 */
public abstract class Kernel {
    /**
     * Streams are absorbed in multiples of this. Every family's block divides it, and none uses more of the message
     * length than its value mod 256, which is then the same for the rest as for the whole. So nothing counts bytes.
     */
    public static final int STRIDE = 256;

    /** The longest state of any family, in words. */
    public static final int MAX_STATE_WORDS = 20;

    private final int tagLength;

    protected Kernel(int tagLength) {
        this.tagLength = tagLength;
    }

    public final int tagLength() {
        return tagLength;
    }

    public abstract String algorithm();

    /** Advances {@code state} over a multiple of {@link #STRIDE} bytes. */
    public abstract void absorb(long[] state, Object in, int offset, int length);

    /** Hashes the rest of a message, of any length, and gives the tag to {@code output}. Only reads {@code state}. */
    public abstract long finish(
            long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset);

    /** {@link #finish} for the first tag word. A kernel overrides it where fewer live values make a faster loop. */
    public long hash(long[] state, Object in, int offset, int length) {
        return finish(state, in, offset, length, Output.FIRST_WORD, Output.NO_TAG, 0);
    }

    /** {@link #hash} of fewer than {@link #STRIDE} bytes at the start of an array that has at least that many. */
    public long hashBuffer(long[] state, byte[] buffer, int length) {
        return hash(state, buffer, 0, length);
    }
}
