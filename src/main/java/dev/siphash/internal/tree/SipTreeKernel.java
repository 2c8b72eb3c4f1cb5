package dev.siphash.internal.tree;

import static java.lang.Long.rotateLeft;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Output;
import dev.siphash.internal.gate.VectorGate;
import dev.siphash.internal.packet.PacketKernel;
import dev.siphash.internal.packet.PacketLoop;
import dev.siphash.internal.sip.SipKernel;
import dev.siphash.internal.sip.UnrolledSipKernel;

/**
 * SipTreeHash. The state is four lanes each of {@code v0, v1, v2, v3}, then the four words of the root's initial state.
 */
public final class SipTreeKernel extends PacketKernel {
    public static final SipTreeKernel TREE_1_3 = new SipTreeKernel(false);
    public static final SipTreeKernel TREE_2_4 = new SipTreeKernel(true);

    private static final int ROOT = 16;

    /** Whether the rounds are 2-4 and not 1-3. */
    private final boolean extraRound;

    private final VectorGate<PacketLoop> gate;

    private SipTreeKernel(boolean extraRound) {
        super(8, extraRound ? "SipTreeHash-2-4" : "SipTreeHash-1-3");
        this.extraRound = extraRound;
        this.gate = new VectorGate<>(
                algorithm(),
                extraRound ? "SipTreeLoop$TwoRounds" : "SipTreeLoop$OneRound",
                PacketLoop.class,
                this::absorbScalar,
                PacketKernel::exercisePackets);
    }

    @Override
    public VectorGate<PacketLoop> gate() {
        return gate;
    }

    public long[] initialState(long[] key) {
        long[] state = new long[ROOT + 4];
        for (int lane = 0; lane < 4; lane++) {
            long k = key[lane] ^ (4 | lane);
            long[] v = SipKernel.initialState(k, k, false);
            for (int word = 0; word < 4; word++) {
                state[4 * word + lane] = v[word];
            }
        }
        System.arraycopy(SipKernel.initialState(key[0], key[1], false), 0, state, ROOT, 4);
        return state;
    }

    @Override
    protected long finishRemainder(
            long[] state, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        int aligned = length & ~3;
        long lastFour = Bytes.partialWord(in, offset + aligned, length & 3) | ((long) length << 24);
        // Each lane's word of the last packet, and then its result, takes the place of its v0.
        for (int lane = 0; lane < 4; lane++) {
            long v0 = state[lane];
            state[lane] = alignedWord(in, offset, aligned, lane) | (lane == 3 ? lastFour << 32 : 0);
            state[lane] = sipHash(v0, state[4 + lane], state[8 + lane], state[12 + lane], state, lane, lane + 1);
        }
        long root = sipHash(state[ROOT], state[ROOT + 1], state[ROOT + 2], state[ROOT + 3], state, 0, 4);
        return output.accept(root, tag, tagOffset);
    }

    // The round is repeated for the reason that SipKernel gives.
    // spotless:off
    /** Two lanes, a and b, hide each other's latency and still fit in the registers of x86-64. */
    @Override
    protected void absorbHalves(long[] state, int lane, Object in, int offset, int packets) {
        long a0 = state[lane],     a1 = state[4 + lane], a2 = state[8 + lane], a3 = state[12 + lane];
        long b0 = state[1 + lane], b1 = state[5 + lane], b2 = state[9 + lane], b3 = state[13 + lane];
        for (int i = 0; i < packets; i++) {
            long ma = Bytes.getLong(in, offset + PACKET * i), mb = Bytes.getLong(in, offset + PACKET * i + 8);
            a3 ^= ma; b3 ^= mb;
            a0 += a1; a2 += a3; a1 = rotateLeft(a1, 13) ^ a0; a3 = rotateLeft(a3, 16) ^ a2; a0 = rotateLeft(a0, 32);
            b0 += b1; b2 += b3; b1 = rotateLeft(b1, 13) ^ b0; b3 = rotateLeft(b3, 16) ^ b2; b0 = rotateLeft(b0, 32);
            a2 += a1; a0 += a3; a1 = rotateLeft(a1, 17) ^ a2; a3 = rotateLeft(a3, 21) ^ a0; a2 = rotateLeft(a2, 32);
            b2 += b1; b0 += b3; b1 = rotateLeft(b1, 17) ^ b2; b3 = rotateLeft(b3, 21) ^ b0; b2 = rotateLeft(b2, 32);
            if (extraRound) {
                a0 += a1; a2 += a3; a1 = rotateLeft(a1, 13) ^ a0; a3 = rotateLeft(a3, 16) ^ a2; a0 = rotateLeft(a0, 32);
                b0 += b1; b2 += b3; b1 = rotateLeft(b1, 13) ^ b0; b3 = rotateLeft(b3, 16) ^ b2; b0 = rotateLeft(b0, 32);
                a2 += a1; a0 += a3; a1 = rotateLeft(a1, 17) ^ a2; a3 = rotateLeft(a3, 21) ^ a0; a2 = rotateLeft(a2, 32);
                b2 += b1; b0 += b3; b1 = rotateLeft(b1, 17) ^ b2; b3 = rotateLeft(b3, 21) ^ b0; b2 = rotateLeft(b2, 32);
            }
            a0 ^= ma; b0 ^= mb;
        }
        state[lane]     = a0; state[4 + lane] = a1; state[8 + lane] = a2; state[12 + lane] = a3;
        state[1 + lane] = b0; state[5 + lane] = b1; state[9 + lane] = b2; state[13 + lane] = b3;
    }

    /** Absorbs some words and ends like a 64-bit SipHash, but with no length word. */
    private long sipHash(long v0, long v1, long v2, long v3, long[] words, int from, int to) {
        for (int i = from; i < to; i++) {
            v3 ^= words[i];
            v0 += v1; v2 += v3; v1 = rotateLeft(v1, 13) ^ v0; v3 = rotateLeft(v3, 16) ^ v2; v0 = rotateLeft(v0, 32);
            v2 += v1; v0 += v3; v1 = rotateLeft(v1, 17) ^ v2; v3 = rotateLeft(v3, 21) ^ v0; v2 = rotateLeft(v2, 32);
            if (extraRound) {
                v0 += v1; v2 += v3; v1 = rotateLeft(v1, 13) ^ v0; v3 = rotateLeft(v3, 16) ^ v2; v0 = rotateLeft(v0, 32);
                v2 += v1; v0 += v3; v1 = rotateLeft(v1, 17) ^ v2; v3 = rotateLeft(v3, 21) ^ v0; v2 = rotateLeft(v2, 32);
            }
            v0 ^= words[i];
        }
        return UnrolledSipKernel.tagWord(v0, v1, v2 ^ 0xff, v3, extraRound);
    }
    // spotless:on
}
