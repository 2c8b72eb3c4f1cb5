package dev.siphash.jca;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidParameterException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.KeyGeneratorSpi;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Makes keys of the one size that a MAC takes. */
final class SecretGenerator extends KeyGeneratorSpi {
    private final MacAlgorithm algorithm;
    private @Nullable SecureRandom random;

    SecretGenerator(MacAlgorithm algorithm) {
        this.algorithm = algorithm;
    }

    @Override
    protected void engineInit(@Nullable SecureRandom random) {
        this.random = random;
    }

    @Override
    protected void engineInit(@Nullable AlgorithmParameterSpec parameters, @Nullable SecureRandom random)
            throws InvalidAlgorithmParameterException {
        throw new InvalidAlgorithmParameterException(algorithm.name() + " takes no parameters");
    }

    @Override
    protected void engineInit(int bits, @Nullable SecureRandom random) {
        int wanted = Byte.SIZE * algorithm.secretLength();
        if (bits != wanted) {
            throw new InvalidParameterException(algorithm.name() + " keys have " + wanted + " bits, not " + bits);
        }
        engineInit(random);
    }

    @Override
    protected SecretKey engineGenerateKey() {
        if (random == null) {
            random = new SecureRandom();
        }
        byte[] secret = new byte[algorithm.secretLength()];
        random.nextBytes(secret);
        return new SecretKeySpec(secret, algorithm.name());
    }
}
