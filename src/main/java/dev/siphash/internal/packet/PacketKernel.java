package dev.siphash.internal.packet;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Kernel;
import dev.siphash.internal.Output;
import dev.siphash.internal.Scratch;
import dev.siphash.internal.ScratchPool;
import dev.siphash.internal.gate.VectorGate;
import java.util.Arrays;

/**
 * What SipTreeHash and HighwayHash share: a state of four vectors of four lanes, which takes 32-byte packets through a
 * vector loop where there is one, and otherwise two lanes at a time. Sixteen words do not fit in registers, so
 * {@link #finish} works on a borrowed copy of the state.
 */
public abstract class PacketKernel extends Kernel {
    protected static final int PACKET = 32;

    /** Below this, loading and storing the vectors costs what they save. */
    private static final int MIN_VECTOR_LENGTH = 2 * PACKET;

    /** Work that passes twice over its bytes takes this many at a time, so that they stay in the L1 cache. */
    private static final int CHUNK = 4096;

    private static final ScratchPool<Workspace> WORKSPACES = new ScratchPool<>(Workspace::new);

    private final String algorithm;

    protected PacketKernel(int tagLength, String algorithm) {
        super(tagLength);
        this.algorithm = algorithm;
    }

    /** The gate to this kernel's vector loop, which all of its keys share. */
    public abstract VectorGate<? extends PacketLoop> gate();

    /** Advances lanes {@code lane} and {@code lane + 1} over their 16 bytes of each packet, the first at offset. */
    protected abstract void absorbHalves(long[] state, int lane, Object in, int offset, int packets);

    /** As {@link #finish}, for fewer than 32 bytes, and free to overwrite {@code state}. */
    protected abstract long finishRemainder(
            long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset);

    @Override
    public final String algorithm() {
        return algorithm;
    }

    @Override
    public final void absorb(long[] state, Object in, int offset, int length) {
        try (Workspace workspace = WORKSPACES.borrow()) {
            absorb(state, in, offset, length, workspace);
        }
    }

    @Override
    public final long finish(
            long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        try (Workspace workspace = WORKSPACES.borrow()) {
            System.arraycopy(state, 0, workspace.state, 0, state.length);
            int whole = length & -PACKET;
            absorb(workspace.state, in, offset, whole, workspace);
            return finishRemainder(workspace.state, in, offset + whole, length - whole, output, tag, tagOffset);
        }
    }

    private void absorb(long[] state, Object in, int offset, int length, Workspace workspace) {
        PacketLoop vector = length < MIN_VECTOR_LENGTH ? null : gate().loopFor(length);
        if (vector == null) {
            absorbScalar(state, in, offset, length);
        } else if (in instanceof byte[] array) {
            vector.absorb(state, array, offset, length);
        } else {
            absorbStaged(vector, state, in, offset, length, workspace.staging());
        }
    }

    /** Word {@code lane} of a packet that holds {@code aligned} bytes, a multiple of four, and then zeros. */
    protected static long alignedWord(Object in, int offset, int aligned, int lane) {
        int available = aligned - 8 * lane;
        if (available >= 8) {
            return Bytes.getLong(in, offset + 8 * lane);
        }
        return available == 4 ? Bytes.getUnsignedInt(in, offset + 8 * lane) : 0;
    }

    protected final void absorbScalar(long[] state, Object in, int offset, int length) {
        for (int left = length; left > 0; left -= CHUNK) {
            int start = offset + (length - left);
            int packets = Math.min(left, CHUNK) / PACKET;
            absorbHalves(state, 0, in, start, packets);
            absorbHalves(state, 2, in, start + PACKET / 2, packets);
        }
    }

    /** No way to load a vector from a buffer links on both JDK 17 and 25. Copying still beats the scalar loop. */
    private static void absorbStaged(
            PacketLoop vector, long[] state, Object in, int offset, int length, byte[] staging) {
        for (int left = length; left > 0; left -= CHUNK) {
            int size = Math.min(left, CHUNK);
            Bytes.copy(in, offset + (length - left), staging, 0, size);
            vector.absorb(state, staging, 0, size);
        }
    }

    /** For the gate's trial: runs short and long inputs, so that C2 compiles for both at once. */
    protected static long[] exercisePackets(PacketLoop loop, byte[] data) {
        long[] state = new long[MAX_STATE_WORDS];
        Arrays.setAll(state, i -> Bytes.getLong(data, 8 * i));
        for (int length = MIN_VECTOR_LENGTH; length < data.length; length = 2 * length + PACKET) {
            loop.absorb(state, data, 1, length);
        }
        return state;
    }

    private static final class Workspace extends Scratch {
        final long[] state = new long[MAX_STATE_WORDS];
        private byte[] staging = {};

        byte[] staging() {
            if (staging.length == 0) {
                staging = new byte[CHUNK];
            }
            return staging;
        }

        @Override
        protected void erase() {
            Arrays.fill(state, 0);
            Arrays.fill(staging, (byte) 0);
        }
    }
}
