package dev.siphash.auth;

import static dev.siphash.auth.TagKeys.MAC_LENGTH;

import dev.siphash.internal.Bytes;
import dev.siphash.internal.Kernel;
import dev.siphash.internal.Output;
import dev.siphash.internal.sip.SipKernel;
import dev.siphash.internal.sip.SipKernels;

/** One SipHash128-2-4 key, for records whose last 16 bytes are their MAC. Immutable. */
final class MacKey {
    private static final Kernel SIPHASH128_2_4 = SipKernels.of(2, 4, true);

    private final long[] state;

    MacKey(byte[] secret) {
        state = SipKernel.initialState(Bytes.getLong(secret, 0), Bytes.getLong(secret, Long.BYTES), true);
    }

    boolean isSameAs(MacKey other) {
        long difference = 0;
        for (int i = 0; i < state.length; i++) {
            difference |= state[i] ^ other.state[i];
        }
        return difference == 0;
    }

    /** Ends a record with the MAC of the rest of it. */
    void sign(byte[] record) {
        int covered = record.length - MAC_LENGTH;
        SIPHASH128_2_4.finish(state, record, 0, covered, Output.WRITE, record, covered);
    }

    boolean verify(byte[] record) {
        int covered = record.length - MAC_LENGTH;
        return SIPHASH128_2_4.finish(state, record, 0, covered, Output.COMPARE, record, covered) == 0;
    }

    /** Ends a record with the MAC of: the rest of it, the text's length, the text, and the body. */
    void sign(byte[] record, byte[] text, byte[] body) {
        finish(record, text, body, Output.WRITE);
    }

    boolean verify(byte[] record, byte[] text, byte[] body) {
        return finish(record, text, body, Output.COMPARE) == 0;
    }

    /** Copies only as much of the body as fills the kernel's stride, and reads the rest where it lies. */
    private long finish(byte[] record, byte[] text, byte[] body, Output output) {
        int covered = record.length - MAC_LENGTH;
        int bodyOffset = Math.addExact(covered + Integer.BYTES, text.length);
        int copied = Math.min(body.length, Math.floorMod(-bodyOffset, Kernel.STRIDE));
        byte[] start = new byte[Math.addExact(bodyOffset, copied)];
        System.arraycopy(record, 0, start, 0, covered);
        Wire.putInt(start, covered, text.length);
        System.arraycopy(text, 0, start, covered + Integer.BYTES, text.length);
        System.arraycopy(body, 0, start, bodyOffset, copied);
        if (copied == body.length) {
            return SIPHASH128_2_4.finish(state, start, 0, start.length, output, record, covered);
        }
        long[] advanced = state.clone();
        SIPHASH128_2_4.absorb(advanced, start, 0, start.length);
        return SIPHASH128_2_4.finish(advanced, body, copied, body.length - copied, output, record, covered);
    }
}
