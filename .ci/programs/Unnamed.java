import java.security.Provider;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Names no class of the library. It finds the provider as a service, and reads what {@link Release12} stored. */
public final class Unnamed {
    private Unnamed() {}

    public static void main(String[] args) throws Exception {
        Shelf shelf = new Shelf(args);
        Mac mac = Mac.getInstance("SIPHASH", findProvider());
        mac.init(new SecretKeySpec(shelf.stored("Mac SIPHASH secret", new byte[0]), "SIPHASH"));
        shelf.same("Mac SIPHASH", mac.doFinal(new byte[] {1, -2, 3}));

        Map<String, Integer> headers = shelf.serialized("headers", Map.of());
        Shelf.check(headers.containsKey("hOST"), "the stored map lost its key");
        Set<Object> keys = shelf.serialized("key set", Set.of());
        Shelf.check(keys.contains(2L) && keys.add("new"), "the stored key set lost a key");
        Shelf.check(shelf.<Object>serialized("standard", null) != null, "the stored funnel was lost");
    }

    static Provider findProvider() {
        for (Provider provider : ServiceLoader.load(Provider.class)) {
            if (provider.getName().equals("SipHash")) {
                return provider;
            }
        }
        throw new AssertionError("ServiceLoader did not find the provider");
    }
}
