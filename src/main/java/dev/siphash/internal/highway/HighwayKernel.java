package dev.siphash.internal.highway;

import static java.lang.Long.rotateLeft;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Output;
import dev.siphash.internal.gate.VectorGate;
import dev.siphash.internal.packet.PacketKernel;

/**
 * HighwayHash, from Alakuijala, Cox and Wassenberg, <a href="https://arxiv.org/abs/1612.06257">Fast keyed
 * hash/pseudo-random function using SIMD multiply and permute</a>. The state is four lanes each of
 * {@code v0, v1, mul0, mul1}.
 */
public final class HighwayKernel extends PacketKernel {
    public static final HighwayKernel HIGHWAY_64 = new HighwayKernel(64, 4);
    public static final HighwayKernel HIGHWAY_128 = new HighwayKernel(128, 6);
    public static final HighwayKernel HIGHWAY_256 = new HighwayKernel(256, 10);

    private static final HighwayLoops SCALAR = new HighwayLoops() {
        @Override
        public void absorb(long[] s, byte[] in, int offset, int length) {
            HIGHWAY_64.absorbScalar(s, in, offset, length);
        }

        @Override
        public void finalRounds(long[] s, int rounds) {
            for (int round = 0; round < rounds; round++) {
                long p2 = swap(s[V0]);
                long p3 = swap(s[V0 + 1]);
                updateHalf(s, 0, swap(s[V0 + 2]), swap(s[V0 + 3]));
                updateHalf(s, 2, p2, p3);
            }
        }
    };

    private static final VectorGate<HighwayLoops> GATE = new VectorGate<>(
            "HighwayHash",
            Runtime.version().feature() >= 25 ? "Highway128Loops" : "Highway256Loops",
            HighwayLoops.class,
            SCALAR,
            HighwayKernel::exercise);

    private static final int V0 = 0;
    private static final int V1 = 4;
    private static final int MUL0 = 8;
    private static final int MUL1 = 12;

    private static final long[] INITIAL_MUL0 = {
        0xdbe6d5d5fe4cce2fL, 0xa4093822299f31d0L, 0x13198a2e03707344L, 0x243f6a8885a308d3L
    };
    private static final long[] INITIAL_MUL1 = {
        0x3bd39e10cb0ef593L, 0xc0acf169b5f18a8cL, 0xbe5466cf34e90c6cL, 0x452821e638d01377L
    };

    private final int finalRounds;

    private HighwayKernel(int bits, int finalRounds) {
        super(bits / 8, "HighwayHash-" + bits);
        this.finalRounds = finalRounds;
    }

    @Override
    public VectorGate<HighwayLoops> gate() {
        return GATE;
    }

    public long[] initialState(long[] key) {
        long[] state = new long[16];
        for (int lane = 0; lane < 4; lane++) {
            state[V0 + lane] = INITIAL_MUL0[lane] ^ key[lane];
            state[V1 + lane] = INITIAL_MUL1[lane] ^ swap(key[lane]);
            state[MUL0 + lane] = INITIAL_MUL0[lane];
            state[MUL1 + lane] = INITIAL_MUL1[lane];
        }
        return state;
    }

    /** The state stays in memory. In local variables C2 spills it, which measures slower. */
    @Override
    protected void absorbHalves(long[] s, int lane, Object in, int offset, int packets) {
        for (int i = 0; i < packets; i++) {
            updateHalf(s, lane, Bytes.getLong(in, offset + PACKET * i), Bytes.getLong(in, offset + PACKET * i + 8));
        }
    }

    // spotless:off
    /** Updates lanes a and b, which are one 16-byte half of each vector, with their words of a packet. */
    private static void updateHalf(long[] s, int a, long pa, long pb) {
        int b = a + 1;
        long v0a = s[V0 + a], v1a = s[V1 + a];
        long v0b = s[V0 + b], v1b = s[V1 + b];
        v1a += s[MUL0 + a] + pa;            v1b += s[MUL0 + b] + pb;
        s[MUL0 + a] ^= lo(v1a) * hi(v0a);   s[MUL0 + b] ^= lo(v1b) * hi(v0b);
        v0a += s[MUL1 + a];                 v0b += s[MUL1 + b];
        s[MUL1 + a] ^= lo(v0a) * hi(v1a);   s[MUL1 + b] ^= lo(v0b) * hi(v1b);
        v0a += zipA(v1a, v1b);              v0b += zipB(v1a, v1b);
        v1a += zipA(v0a, v0b);              v1b += zipB(v0a, v0b);
        s[V0 + a] = v0a; s[V1 + a] = v1a;
        s[V0 + b] = v0b; s[V1 + b] = v1b;
    }

    /** Bytes 3, 12, 2, 5, 14, 1, 15, 0 of the sixteen in a and b. Bytes that move equally far move together. */
    private static long zipA(long a, long b) {
        long x = a ^ crossing(a, b);                      // bytes 0, 1, 2, 3, 12, 5, 14, 15
        return ((x >>> 24) & 0xffff)                      // 3, 12
                + (x & 0xff0000)                          // 2
                + ((x >>> 16) & 0xffff000000L)            // 5, 14
                + ((x & 0xff00) << 32)                    // 1
                + (rotateLeft(x, 8) << 48);               // 15, 0
    }

    /** Bytes 11, 4, 10, 13, 9, 6, 8, 7 of the sixteen in a and b. */
    private static long zipB(long a, long b) {
        long y = b ^ crossing(a, b);                      // bytes 8, 9, 10, 11, 4, 13, 6, 7
        return ((y >>> 24) & 0xffff)                      // 11, 4
                + (y & 0xff00000000ff0000L)               // 10, 7
                + (rotateLeft(y, 48) & 0xff0000ff000000L) // 13, 8
                + ((y & 0xff00) << 24)                    // 9
                + ((y >>> 8) & 0xff0000000000L);          // 6
    }

    /** XOR with this exchanges the bytes that zip moves from one lane to the other: 4, 6 and 7 of each. */
    private static long crossing(long a, long b) {
        return (a ^ b) & 0xffff00ff00000000L;
    }
    // spotless:on

    @Override
    protected long finishRemainder(
            long[] s, Object in, int offset, int length, Output output, Object tag, int tagOffset) {
        if (length != 0) {
            updateRemainder(s, in, offset, length);
        }
        HighwayLoops vector = GATE.loopFor((long) PACKET * finalRounds);
        (vector != null ? vector : SCALAR).finalRounds(s, finalRounds);
        long result = 0;
        int words = output == Output.FIRST_WORD ? 1 : tagLength() / 8;
        for (int i = 0; i < words; i++) {
            result |= output.accept(tagWord(s, i), tag, tagOffset + 8 * i);
        }
        return result;
    }

    private static void updateRemainder(long[] s, Object in, int offset, int r) {
        for (int lane = 0; lane < 4; lane++) {
            s[V0 + lane] += ((long) r << 32) + r;
            long v1 = s[V1 + lane];
            s[V1 + lane] = lo(Integer.rotateLeft((int) v1, r)) | ((long) Integer.rotateLeft((int) hi(v1), r) << 32);
        }
        int aligned = r & ~3;
        int t = r & 3;
        long p2 = alignedWord(in, offset, aligned, 2);
        long p3 = alignedWord(in, offset, aligned, 3);
        if (r >= 16) {
            p3 |= Bytes.getUnsignedInt(in, offset + r - 4) << 32;
        } else if (t != 0) {
            int b = offset + aligned;
            p2 = Bytes.getUnsignedByte(in, b)
                    | (Bytes.getUnsignedByte(in, b + (t >> 1)) << 8)
                    | (Bytes.getUnsignedByte(in, b + t - 1) << 16);
        }
        updateHalf(s, 0, alignedWord(in, offset, aligned, 0), alignedWord(in, offset, aligned, 1));
        updateHalf(s, 2, p2, p3);
    }

    private long tagWord(long[] s, int i) {
        long a = s[V0 + i] + s[MUL0 + i];
        if (tagLength() == 8) {
            return a + b(s, i);
        }
        if (tagLength() == 16) {
            return a + b(s, i + 2);
        }
        // 256 bits: a ^ (x << 1) ^ (x << 2), on each pair of lanes as one 128-bit number.
        long low = b(s, i & 2);
        if ((i & 1) == 0) {
            return a ^ (low << 1) ^ (low << 2);
        }
        long high = b(s, i) & (-1L >>> 2);
        return a ^ ((high << 1) | (low >>> 63)) ^ ((high << 2) | (low >>> 62));
    }

    private static long[] exercise(HighwayLoops loops, byte[] data) {
        long[] state = exercisePackets(loops, data);
        for (int rounds = 4; rounds <= 10; rounds++) {
            loops.finalRounds(state, rounds);
        }
        return state;
    }

    private static long b(long[] s, int lane) {
        return s[V1 + lane] + s[MUL1 + lane];
    }

    private static long lo(long lane) {
        return lane & 0xffffffffL;
    }

    private static long hi(long lane) {
        return lane >>> 32;
    }

    private static long swap(long lane) {
        return rotateLeft(lane, 32);
    }
}
