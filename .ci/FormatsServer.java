import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siphash.SipHashKey;
import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Scanner;

/** The library's side of the exchange in formats.py, on standard input and output. */
public final class FormatsServer {
    private static final HexFormat HEX = HexFormat.of();

    private KeyRing ring;
    private MacChannel channel;

    public static void main(String[] args) {
        FormatsServer server = new FormatsServer();
        for (Scanner lines = new Scanner(System.in, UTF_8); lines.hasNextLine(); ) {
            String[] request = lines.nextLine().split(" ", 2);
            try {
                System.out.println(server.answer(request[0], HEX.parseHex(request[1])));
            } catch (BadMessageException e) {
                System.out.println("refused");
            }
        }
    }

    private String answer(String operation, byte[] argument) throws BadMessageException {
        return switch (operation) {
            case "ring" -> use(KeyRing.parse(new String(argument, UTF_8)));
            case "purpose" -> use(ring.forPurpose(new String(argument, UTF_8)));
            case "derive" -> {
                String label = new String(argument, 16, argument.length - 16, UTF_8);
                SipHashKey key = SipHashKey.derive(Arrays.copyOf(argument, 16), label);
                yield HEX.formatHex(key.exportSecret());
            }
            case "tag" -> HEX.formatHex(ring.tag(argument));
            case "greet" -> {
                channel = MacChannel.server(ring, MacChannel.Delivery.ANY_ORDER);
                channel.start(argument);
                yield HEX.formatHex(channel.greeting());
            }
            case "echo" -> HEX.formatHex(channel.seal(channel.open(argument)));
            default -> throw new IllegalArgumentException(operation);
        };
    }

    private String use(KeyRing newRing) {
        ring = newRing;
        return "ok";
    }
}
