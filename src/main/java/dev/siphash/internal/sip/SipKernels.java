package dev.siphash.internal.sip;

/** Chooses the fastest kernel for a variant of SipHash. */
public final class SipKernels {
    private static final SipKernel SIP_1_3 = new UnrolledSipKernel(false, false);
    private static final SipKernel SIP_2_4 = new UnrolledSipKernel(true, false);
    private static final SipKernel SIP128_1_3 = new UnrolledSipKernel(false, true);
    private static final SipKernel SIP128_2_4 = new UnrolledSipKernel(true, true);

    private SipKernels() {}

    public static SipKernel of(int c, int d, boolean wide) {
        if (c == 2 && d == 4) {
            return wide ? SIP128_2_4 : SIP_2_4;
        }
        if (c == 1 && d == 3) {
            return wide ? SIP128_1_3 : SIP_1_3;
        }
        return new GeneralSipKernel(c, d, wide);
    }
}
