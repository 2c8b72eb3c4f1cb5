package dev.siphash.jca;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Provider;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The recipe in docs/hashing.md. */
class KeyStoreTest {
    private static final char[] PASSWORD = "for this test".toCharArray();

    @ParameterizedTest
    @ValueSource(strings = {"SIPHASH128-2-4", "HIGHWAYHASH-256"})
    void aKeyStoredUnderHmacsNameGivesTheSameTags(String name) throws GeneralSecurityException, IOException {
        Provider provider = new SipHashProvider();
        SecretKey key = KeyGenerator.getInstance(name, provider).generateKey();
        assertEquals(name, key.getAlgorithm());

        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("rpc", new SecretKeySpec(key.getEncoded(), "HmacSHA256"), PASSWORD, null);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        store.store(file, PASSWORD);
        KeyStore reloaded = KeyStore.getInstance("PKCS12");
        reloaded.load(new ByteArrayInputStream(file.toByteArray()), PASSWORD);

        Mac mac = Mac.getInstance(name, provider);
        mac.init(key);
        byte[] tag = mac.doFinal(new byte[43]);
        mac.init(reloaded.getKey("rpc", PASSWORD));
        assertArrayEquals(tag, mac.doFinal(new byte[43]));
    }
}
