package dev.siphash.bench;

import org.bouncycastle.crypto.macs.SipHash;
import org.bouncycastle.crypto.params.KeyParameter;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A state of its own, since checking the signature on its jar would otherwise lengthen every fork by a third. */
@State(Scope.Thread)
public class BouncyCastle {
    private static final byte[] MESSAGE = Inputs.bytes(43);

    final SipHash sipHash = new SipHash();

    public BouncyCastle() {
        sipHash.init(new KeyParameter(Inputs.bytes(16)));
    }

    @Setup
    public void check() {
        sipHash.update(MESSAGE, 0, MESSAGE.length);
        Inputs.requireEqual(Inputs.sipKey().hash(MESSAGE), sipHash.doFinal());
    }
}
