package dev.siphash.jca;

import dev.siphash.Hasher;
import java.nio.ByteBuffer;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.MacSpi;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** A {@link Hasher} as a {@link javax.crypto.Mac}. */
final class HasherMac extends MacSpi implements Cloneable {
    private final MacAlgorithm algorithm;

    /** Null before the first successful init, when reset, clone and the length must already work. */
    private @Nullable Hasher hasher;

    HasherMac(MacAlgorithm algorithm) {
        this.algorithm = algorithm;
    }

    @Override
    protected int engineGetMacLength() {
        return algorithm.tagLength();
    }

    @Override
    protected void engineInit(@Nullable Key key, @Nullable AlgorithmParameterSpec parameters)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        if (parameters != null) {
            throw new InvalidAlgorithmParameterException(algorithm.name() + " takes no parameters");
        }
        byte[] secret = key instanceof SecretKey ? key.getEncoded() : null;
        if (secret == null) {
            throw new InvalidKeyException(algorithm.name() + " needs a SecretKey whose bytes can be read");
        }
        if (secret.length != algorithm.secretLength()) {
            throw new InvalidKeyException(algorithm.name() + " needs a key of " + algorithm.secretLength()
                    + " bytes, not " + secret.length + ". From any random secret of 16 bytes or more, such as HMAC's,"
                    + " SipHashKey.derive(secret, label).exportSecret() gives 16 new bytes for each label");
        }
        hasher = algorithm.keyOf().apply(secret).newHasher();
    }

    @Override
    protected void engineUpdate(byte input) {
        hasher().updateByte(input);
    }

    @Override
    protected void engineUpdate(byte[] input, int offset, int length) {
        hasher().update(input, offset, length);
    }

    @Override
    protected void engineUpdate(ByteBuffer input) {
        hasher().update(input);
    }

    @Override
    protected byte[] engineDoFinal() {
        byte[] tag = hasher().tag();
        engineReset();
        return tag;
    }

    @Override
    protected void engineReset() {
        if (hasher != null) {
            hasher.reset();
        }
    }

    @Override
    public HasherMac clone() {
        HasherMac clone = new HasherMac(algorithm);
        clone.hasher = hasher == null ? null : hasher.copy();
        return clone;
    }

    private Hasher hasher() {
        if (hasher == null) {
            throw new IllegalStateException("The MAC has no key yet");
        }
        return hasher;
    }
}
