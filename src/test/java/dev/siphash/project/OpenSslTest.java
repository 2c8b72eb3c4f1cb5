package dev.siphash.project;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.SipHashKey;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import dev.siphash.testing.Processes;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exchanges tags with the real openssl command. CI sets siphash.openssl, and installs OpenSSL 3. */
@org.junit.jupiter.api.condition.EnabledIfSystemProperty(named = "siphash.openssl", matches = ".+")
class OpenSslTest {
    @ParameterizedTest
    @CsvSource({"2,4,128", "2,4,64", "1,3,64", "1,3,128", "4,8,128"})
    void eachSideAcceptsTheOthersTags(int c, int d, int bits) throws Exception {
        for (int length : new int[] {0, 7, 43, 256, 100_001}) {
            SipHashKey key =
                    SipHashKey.of(Keys.random(16, length)).withRounds(c, d).withTagBits(bits);
            byte[] message = Keys.random(length, c);
            List<String> command = new ArrayList<>(List.of(System.getProperty("siphash.openssl"), "mac"));
            for (String option : List.of(
                    "hexkey:" + HexFormat.of().formatHex(key.exportSecret()),
                    "size:" + bits / 8,
                    "c-rounds:" + c,
                    "d-rounds:" + d)) {
                command.addAll(List.of("-macopt", option));
            }
            command.add("SIPHASH");
            byte[] theirs = Keys.hex(
                    Processes.output(new ProcessBuilder(command), message).strip());
            // openssl mac has no verify mode: checking a tag there is making it again and comparing.
            assertArrayEquals(theirs, key.tag(message));
            assertTrue(key.verify(message, theirs));
            assertFalse(key.verify(Model.join(message, new byte[1]), theirs));
        }
    }
}
