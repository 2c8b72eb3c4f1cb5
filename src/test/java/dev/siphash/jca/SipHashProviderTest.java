package dev.siphash.jca;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.testing.Keys;
import dev.siphash.testing.KnownAnswers;
import dev.siphash.testing.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Security;
import java.util.List;
import java.util.ServiceLoader;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SipHashProviderTest {
    private static final Provider BOUNCY_CASTLE = new BouncyCastleProvider();
    private static final byte[] MESSAGE = Keys.random(700, 1);

    private final Provider provider = new SipHashProvider();
    private final SecretKey key = new SecretKeySpec(Keys.random(16, 2), "any name");
    private final byte[] expected = Model.sipHash(key.getEncoded(), 2, 4, 128, MESSAGE);

    private Mac keyed() throws GeneralSecurityException {
        Mac mac = Mac.getInstance("SIPHASH128", provider);
        mac.init(key);
        return mac;
    }

    @ParameterizedTest
    @ValueSource(strings = {"SIPHASH", "SipHash-2-4", "SIPHASH-4-8", "SIPHASH128", "SIPHASH128-2-4", "SIPHASH128-4-8"})
    void givesBouncyCastlesTagsUnderItsNames(String name) throws GeneralSecurityException {
        Mac ours = Mac.getInstance(name, provider);
        Mac theirs = Mac.getInstance(name, BOUNCY_CASTLE);
        assertEquals(theirs.getMacLength(), ours.getMacLength());
        for (Provider maker : List.of(provider, BOUNCY_CASTLE)) {
            SecretKey made = KeyGenerator.getInstance(name, maker).generateKey();
            ours.init(made);
            theirs.init(made);
            for (int length = 0; length < 300; length++) {
                ours.update(MESSAGE, 5, length);
                theirs.update(MESSAGE, 5, length);
                assertArrayEquals(theirs.doFinal(), ours.doFinal());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"HighwayHash-64", "HighwayHash-128", "HighwayHash-256"})
    void givesHighwayHashsKnownAnswers(String name) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(name, provider);
        var rows = KnownAnswers.ALL.stream()
                .filter(row -> row.algorithm().equals(name))
                .toList();
        assertEquals(rows.get(0).tag().length, mac.getMacLength());
        for (var row : rows) {
            mac.init(new SecretKeySpec(row.secret(), name));
            assertArrayEquals(row.tag(), mac.doFinal(row.message()));
        }
        assertEquals(32, KeyGenerator.getInstance(name, provider).generateKey().getEncoded().length);
    }

    @Test
    void isFoundByServiceLoaderButNeverInstallsItself() {
        assertTrue(
                ServiceLoader.load(Provider.class).stream().anyMatch(found -> found.type() == SipHashProvider.class));
        assertEquals("SipHash", provider.getName());
        assertNull(Security.getProvider("SipHash"));
        for (String weak : List.of("SIPHASH-1-3", "HALFSIPHASH-2-4", "SIPTREEHASH-2-4")) {
            assertThrows(NoSuchAlgorithmException.class, () -> Mac.getInstance(weak, provider));
        }
    }

    @Test
    void worksByNameOnceInstalled() throws GeneralSecurityException {
        Security.addProvider(provider);
        try {
            Mac mac = Mac.getInstance("SIPHASH128-2-4");
            mac.init(key);
            assertArrayEquals(expected, mac.doFinal(MESSAGE));
        } finally {
            Security.removeProvider("SipHash");
        }
    }

    @Test
    void survivesSerialization() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(provider);
        Provider copy = (Provider) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertEquals(8, Mac.getInstance("SIPHASH", copy).getMacLength());
    }

    @Test
    void resetCloneAndLengthWorkBeforeInit() throws Exception {
        Mac mac = Mac.getInstance("SIPHASH128", provider);
        mac.reset();
        Mac clone = (Mac) mac.clone();
        assertEquals(16, clone.getMacLength());
        clone.init(key);
        assertArrayEquals(expected, clone.doFinal(MESSAGE));
        assertThrows(IllegalStateException.class, () -> mac.doFinal(MESSAGE));
        assertThrows(
                IllegalStateException.class, new HasherMac(MacAlgorithm.all().get(0))::engineDoFinal);
    }

    @Test
    void everyFormOfUpdateAppends() throws GeneralSecurityException {
        Mac mac = keyed();
        ByteBuffer direct = ByteBuffer.allocateDirect(700).put(MESSAGE).position(400);
        mac.update(MESSAGE[0]);
        mac.update(MESSAGE, 1, 99);
        mac.update(ByteBuffer.wrap(MESSAGE, 100, 300));
        mac.update(direct);
        assertEquals(0, direct.remaining());
        assertThrows(ShortBufferException.class, () -> mac.doFinal(new byte[16], 1));
        assertArrayEquals(expected, mac.doFinal());
    }

    @Test
    void doFinalResetAndInitEmptyTheMessageAndKeepAKey() throws GeneralSecurityException {
        Mac mac = keyed();
        mac.doFinal(MESSAGE);
        assertArrayEquals(expected, mac.doFinal(MESSAGE));
        mac.update(MESSAGE);
        mac.reset();
        assertArrayEquals(expected, mac.doFinal(MESSAGE));
        mac.update(MESSAGE);
        mac.init(key);
        assertArrayEquals(expected, mac.doFinal(MESSAGE));
    }

    @Test
    void theEngineResetsItselfWithoutMacsHelp() throws GeneralSecurityException {
        HasherMac engine = (HasherMac) provider.getService("Mac", "SIPHASH128").newInstance(null);
        engine.engineInit(key, null);
        engine.engineUpdate((byte) 1);
        engine.engineDoFinal();
        engine.engineUpdate(MESSAGE, 0, MESSAGE.length);
        assertArrayEquals(expected, engine.engineDoFinal());
        assertThrows(
                InvalidParameterException.class,
                () -> provider.getService("Mac", "SIPHASH").newInstance(1));
    }

    @Test
    void aCloneIsIndependent() throws Exception {
        Mac mac = keyed();
        mac.update(MESSAGE, 0, 300);
        for (Mac each : List.of((Mac) mac.clone(), mac)) {
            each.update(MESSAGE, 300, 400);
            assertArrayEquals(expected, each.doFinal());
        }
    }

    @Test
    void aFailedInitLeavesTheOldKeyAndMessage() throws GeneralSecurityException {
        record Opaque(String getAlgorithm, String getFormat, byte[] getEncoded) implements SecretKey {}
        record NotSecret(String getAlgorithm, String getFormat, byte[] getEncoded) implements java.security.PublicKey {}
        Mac mac = keyed();
        mac.update(MESSAGE);
        List<Executable> badKeys = List.of(
                () -> mac.init(null),
                () -> mac.init(new Opaque("SIPHASH", null, null)),
                () -> mac.init(new NotSecret("SIPHASH", "X.509", new byte[16])),
                () -> mac.init(new SecretKeySpec(new byte[15], "SIPHASH")),
                () -> mac.init(new SecretKeySpec(new byte[32], "HmacSHA256")));
        badKeys.forEach(init -> assertThrows(InvalidKeyException.class, init));
        assertTrue(assertThrows(InvalidKeyException.class, badKeys.get(4))
                .getMessage()
                .contains("SipHashKey.derive"));
        assertThrows(
                InvalidAlgorithmParameterException.class,
                () -> mac.init(new SecretKeySpec(new byte[16], "SIPHASH"), new IvParameterSpec(new byte[8])));
        assertArrayEquals(expected, mac.doFinal());
    }

    @Test
    void keysHaveOneSizeAndComeFromTheGivenRandom() throws GeneralSecurityException {
        KeyGenerator generator = KeyGenerator.getInstance("SIPHASH", provider);
        assertNotEquals(generator.generateKey(), generator.generateKey());
        assertThrows(InvalidParameterException.class, () -> generator.init(256));
        assertThrows(InvalidAlgorithmParameterException.class, () -> generator.init(new IvParameterSpec(new byte[8])));
        generator.init(128, new SecureRandom() {
            @Override
            public void nextBytes(byte[] bytes) {
                System.arraycopy(MESSAGE, 0, bytes, 0, bytes.length);
            }
        });
        assertEquals(new SecretKeySpec(MESSAGE, 0, 16, "SIPHASH-2-4"), generator.generateKey());
    }
}
