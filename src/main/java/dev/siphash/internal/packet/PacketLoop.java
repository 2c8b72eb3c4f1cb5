package dev.siphash.internal.packet;

/** The inner loop of a {@link PacketKernel}. */
@FunctionalInterface
public interface PacketLoop {
    /** Advances the first sixteen words of {@code state} over whole packets. */
    void absorb(long[] state, byte[] in, int offset, int length);
}
