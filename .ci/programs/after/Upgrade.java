import dev.siphash.auth.KeyRing;
import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;

/** The changelog's upgrade steps, which are all that a program of an earlier release must change. */
final class Upgrade {
    private Upgrade() {}

    static String ringText(String text) {
        return text.replace(":", ":base64:");
    }

    static KeyRing ring(KeyRing ring) {
        return ring.forSolePurpose();
    }

    static RequestAuth.Builder server(RequestAuth.Builder builder) {
        return builder.replayStore(ReplayStore.inMemory());
    }
}
