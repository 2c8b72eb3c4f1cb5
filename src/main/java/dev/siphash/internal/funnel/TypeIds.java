package dev.siphash.internal.funnel;

import dev.siphash.internal.buffer.Text;
import dev.siphash.internal.sip.SipKernel;
import dev.siphash.internal.sip.SipKernels;

/** A number that stands for the name of a class, and is quicker to hash than the name. */
final class TypeIds extends ClassValue<Long> {
    private static final TypeIds IDS = new TypeIds();

    private TypeIds() {}

    static long of(Class<?> type) {
        return IDS.get(type);
    }

    @Override
    protected Long computeValue(Class<?> type) {
        long[] noSecret = SipKernel.initialState(0, 0, false); // Attackers do not name classes.
        return Text.hashUtf8(SipKernels.of(2, 4, false), noSecret, type.getName());
    }
}
