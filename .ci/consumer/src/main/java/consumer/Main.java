package consumer;

import dev.siphash.SipHashKey;
import dev.siphash.collect.SipHashMap;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Uses each package of the installed library, as an outside program would. */
public final class Main {
    private record Route(String host, List<Integer> ports) {}

    private Main() {}

    public static void main(String[] args) throws GeneralSecurityException {
        SipHashKey key = SipHashKey.fromHex("000102030405060708090a0b0c0d0e0f");
        byte[] message = HexFormat.of().parseHex("000102030405060708090a0b0c0d0e");

        Map<Route, String> map = new SipHashMap<>();
        map.put(new Route("host", List.of(443)), "found");

        Provider provider = ServiceLoader.load(Provider.class).stream()
                .filter(found -> found.type().getName().startsWith("dev.siphash."))
                .findFirst()
                .orElseThrow()
                .get();
        Mac mac = Mac.getInstance("SIPHASH", provider);
        mac.init(new SecretKeySpec(key.exportSecret(), "SIPHASH"));

        System.out.printf(
                "%016x %s %s%n",
                key.hash(message),
                HexFormat.of().formatHex(mac.doFinal(message)),
                map.get(new Route("host", List.of(443))));
    }
}
