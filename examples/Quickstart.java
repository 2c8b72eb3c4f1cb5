import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siphash.SipHashKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;

/** Makes a key, hashes a string, tags and verifies a message, and hashes a file: the one named, or else pom.xml. */
public final class Quickstart {
    private Quickstart() {}

    public static void main(String[] args) throws IOException {
        SipHashKey table = SipHashKey.random().withRounds(1, 3);
        System.out.printf("%s of \"user:42\": %016x%n", table.algorithm(), table.hashUtf8("user:42"));

        SipHashKey mac = SipHashKey.random().withTagBits(128);
        byte[] message = "pay 10 to account 7".getBytes(UTF_8);
        byte[] tag = mac.tag(message);
        System.out.println(mac.algorithm() + " tag: " + HexFormat.of().formatHex(tag));
        System.out.println("The message verifies: " + mac.verify(message, tag));
        System.out.println("A forgery verifies: " + mac.verify("pay 99 to account 7".getBytes(UTF_8), tag));

        Path file = Path.of(args.length > 0 ? args[0] : "pom.xml");
        byte[] fileTag = mac.newHasher().update(file).tag();
        System.out.println("Tag of " + file + ": " + HexFormat.of().formatHex(fileTag));
    }
}
