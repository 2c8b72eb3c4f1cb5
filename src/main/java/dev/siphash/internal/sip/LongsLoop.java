package dev.siphash.internal.sip;

/** The inner loop of {@link SipLongs}. */
@FunctionalInterface
public interface LongsLoop {
    /** Sets each {@code out[i]} of a range to the hash of {@code in[i]}. */
    void hash(SipKernel kernel, long[] state, long[] in, long[] out, int from, int to);
}
