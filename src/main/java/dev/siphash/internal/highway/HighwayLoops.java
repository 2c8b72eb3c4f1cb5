package dev.siphash.internal.highway;

import dev.siphash.internal.packet.PacketLoop;

/** HighwayHash's two loops: over the packets, and over the final rounds. */
public interface HighwayLoops extends PacketLoop {
    /** Updates {@code state} so many times with the packet {@code swap(v0[2], v0[3], v0[0], v0[1])}. */
    void finalRounds(long[] state, int rounds);
}
