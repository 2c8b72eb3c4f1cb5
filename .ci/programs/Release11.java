import static java.nio.charset.StandardCharsets.UTF_8;

import dev.siphash.Funnel;
import dev.siphash.Sink;
import dev.siphash.SipHashKey;
import dev.siphash.auth.BadMessageException;
import dev.siphash.auth.KeyRing;
import dev.siphash.auth.MacChannel;
import dev.siphash.collect.ConcurrentSipHashMap;
import dev.siphash.collect.SafeKey;
import dev.siphash.collect.SipHashMap;
import dev.siphash.collect.SipHashSet;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Adds what release 1.1 brought: derived keys, ring text and tags, and serialized collections and funnels. Greetings
 * and frames cannot be stored, since a channel has fresh nonces, so it exchanges them with the writer's build.
 */
public final class Release11 {
    private static final byte[] MESSAGE = "order 7, caf\u00e9".getBytes(UTF_8);
    private static final KeyRing CHANNEL_RING = KeyRing.parse("7:AAECAwQFBgcICQoLDA0ODw==");

    static final class StoredUser implements Serializable {
        private static final long serialVersionUID = 1;

        final String name;

        StoredUser(String name) {
            this.name = name;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof StoredUser that && name.equals(that.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }

    static final class StoredField implements Function<StoredUser, Object>, Serializable {
        private static final long serialVersionUID = 1;

        @Override
        public Object apply(StoredUser user) {
            return user.name;
        }
    }

    static final class StoredFunnel implements Funnel<StoredUser>, Serializable {
        private static final long serialVersionUID = 1;

        @Override
        public void funnel(StoredUser user, Sink sink) {
            sink.putString(user.name);
        }
    }

    private Release11() {}

    public static void main(String[] args) throws Exception {
        if (args[0].equals("serve")) {
            converse(MacChannel.server(CHANNEL_RING, MacChannel.Delivery.valueOf(args[1])), System.in, System.out);
            return;
        }
        Release10.main(args);
        Shelf shelf = new Shelf(args);
        keysAndRings(shelf);
        channels(shelf);
        collections(shelf);
        funnels(shelf);
    }

    private static void keysAndRings(Shelf shelf) throws Exception {
        byte[] secret = shelf.stored("root secret", SipHashKey.random().exportSecret());
        SipHashKey derived = SipHashKey.derive(secret, "caf\u00e9");
        shelf.same("derived key", derived.exportSecret());
        Funnel<Set<String>> unordered = (names, sink) -> sink.putUnordered(names, (name, in) -> in.putString(name));
        shelf.same("unordered framing", derived.tag(Set.of("a", "b", "c"), unordered));

        String text = "2:" + Base64.getEncoder().encodeToString(secret) + ",\n 1:AAECAwQFBgcICQoLDA0ODw";
        KeyRing ring = KeyRing.parse(Upgrade.ringText(text)).forPurpose("orders");
        shelf.same("ring tag", ring.tag(MESSAGE));
        byte[] older = shelf.stored("older ring tag", ring.withCurrent(1).tag(MESSAGE));
        Shelf.check(ring.verify(MESSAGE, older), "a ring refused a tag under its older secret");
        Shelf.check(!ring.without(1).verify(MESSAGE, older), "a ring took a tag under a retired secret");
    }

    private static void channels(Shelf shelf) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String writersBuild = shelf.stored("class path", System.getProperty("java.class.path"));
        for (MacChannel.Delivery delivery : MacChannel.Delivery.values()) {
            Process server = new ProcessBuilder(java, "-cp", writersBuild, "Release11", "serve", delivery.name())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            converse(MacChannel.client(CHANNEL_RING, delivery), server.getInputStream(), server.getOutputStream());
            Shelf.check(server.waitFor() == 0, "the server failed");
        }
    }

    private static void converse(MacChannel channel, InputStream in, OutputStream out) throws Exception {
        channel.start(swap(channel.greeting(), in, out));
        for (int length = 0; length <= MESSAGE.length; length++) {
            byte[] payload = Arrays.copyOf(MESSAGE, length);
            byte[] frame = swap(channel.seal(payload), in, out);
            Shelf.check(Arrays.equals(payload, channel.open(frame)), "a payload changed");
            try {
                channel.open(frame);
                Shelf.check(false, "a replay was taken");
            } catch (BadMessageException refusal) {
                Shelf.check(refusal.reason() == BadMessageException.Reason.REPLAYED, refusal.toString());
            }
        }
    }

    private static byte[] swap(byte[] ours, InputStream in, OutputStream out) throws IOException {
        new DataOutputStream(out).writeInt(ours.length);
        out.write(ours);
        out.flush();
        return in.readNBytes(new DataInputStream(in).readInt());
    }

    private static void collections(Shelf shelf) throws Exception {
        List<Object> keys = Release10.collidingKeys();
        keys.addAll(List.of(1, 2L, List.of("a")));
        checkStored(shelf, "map", new SipHashMap<>(), keys);
        checkStored(shelf, "concurrent map", new ConcurrentSipHashMap<>(), keys);
        Set<Object> set = shelf.serialized("set", new SipHashSet<>(keys));
        Shelf.check(set.containsAll(keys) && keys.equals(new ArrayList<>(set)), "the stored set differs");
        Set<Object> keySet = ConcurrentSipHashMap.newKeySet();
        keySet.addAll(keys);
        Shelf.check(shelf.serialized("key set", keySet).equals(set), "the stored key set differs");

        SipHashMap<String, Integer> headers = SipHashMap.ignoringAsciiCase();
        headers.put("Host", 1);
        Shelf.check(shelf.serialized("headers", headers).containsKey("hOST"), "the stored map minds case");
        SipHashSet<String> names = SipHashSet.ignoringAsciiCase();
        names.add("Host");
        Shelf.check(shelf.serialized("names", names).contains("hOST"), "the stored set minds case");

        Function<String, SafeKey<String>> safe = SafeKey.wrapper();
        Shelf.check(Set.of(safe.apply("a"), safe.apply("b")).contains(safe.apply("b")), "a safe key was lost");
    }

    private static void funnels(Shelf shelf) throws Exception {
        Shelf.check(shelf.serialized("standard", Funnel.standard()) == Funnel.standard(), "another standard funnel");
        Funnel<Object> byFields =
                Funnel.builder().addFields(StoredUser.class, new StoredField()).build();
        Funnel<Object> byFunnel =
                Funnel.builder().add(StoredUser.class, new StoredFunnel()).build();
        List<StoredUser> users = List.of(new StoredUser("ann"), new StoredUser("bob"));
        checkStored(shelf, "map with its own funnel", new SipHashMap<>(new StoredFunnel()), users);
        checkStored(shelf, "map by fields", new SipHashMap<>(byFields), users);
        checkStored(shelf, "concurrent map by funnel", new ConcurrentSipHashMap<>(byFunnel), users);

        // A built funnel's bytes may change between releases, so compare it with this build's.
        SipHashKey key = SipHashKey.random();
        long hash = key.hash(users, shelf.serialized("built", byFields));
        Shelf.check(hash == key.hash(users, byFields), "the stored funnel differs");
    }

    /** Fills the map, and checks that the writer's has the same entries. */
    static <K> void checkStored(Shelf shelf, String name, Map<K, Integer> map, List<? extends K> keys)
            throws Exception {
        keys.forEach(key -> map.put(key, map.size()));
        Map<K, Integer> stored = shelf.serialized(name, map);
        Shelf.check(stored.getClass() == map.getClass() && stored.size() == keys.size(), name + " differs");
        for (int i = 0; i < keys.size(); i++) {
            Shelf.check(Integer.valueOf(i).equals(stored.get(keys.get(i))), name + " lost an entry");
        }
    }
}
