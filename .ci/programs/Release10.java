import dev.siphash.Funnel;
import dev.siphash.HalfSipHashKey;
import dev.siphash.HashKey;
import dev.siphash.Hasher;
import dev.siphash.HighwayHashKey;
import dev.siphash.Sampler;
import dev.siphash.SipHashKey;
import dev.siphash.SipTreeHashKey;
import dev.siphash.collect.ConcurrentSipHashMap;
import dev.siphash.collect.SipHashMap;
import dev.siphash.collect.SipHashSet;
import dev.siphash.jca.SipHashProvider;
import java.nio.ByteBuffer;
import java.security.Provider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Uses what release 1.0 had, and stores tags, secrets, a sink's framing and a sampler's assignments. */
public final class Release10 {
    private static final String TEXT = "caf\u00e9 \u20ac \ud83d\ude00, and a lone \ud800";

    private static final Funnel<byte[]> EVERY_PUT = (bytes, sink) -> sink.putBoolean(true)
            .putInt(-2)
            .putLong(-3)
            .putDouble(-0.0)
            .putDouble(Double.NaN)
            .putString("")
            .putString("ascii")
            .putString(TEXT)
            .putBytes(bytes)
            .putBytes(bytes, 3, 200)
            .putBytes(ByteBuffer.wrap(bytes, 1, 9))
            .put(7, (number, inner) -> inner.putInt(number))
            .putAll(List.of("a", "bc"), (text, inner) -> inner.putString(text));

    private record Route(String host, List<Integer> ports) {}

    private Release10() {}

    public static void main(String[] args) throws Exception {
        Shelf shelf = new Shelf(args);
        byte[] secret = shelf.stored("secret", SipHashKey.random().exportSecret());
        SipHashKey sip = SipHashKey.of(secret);
        SipTreeHashKey tree = SipTreeHashKey.fromHex(HexFormat.of()
                .formatHex(shelf.stored("tree secret", SipTreeHashKey.random().exportSecret())));
        HalfSipHashKey half = HalfSipHashKey.of(
                shelf.stored("half secret", HalfSipHashKey.random().exportSecret()));
        HighwayHashKey highway = HighwayHashKey.of(
                shelf.stored("highway secret", HighwayHashKey.random().exportSecret()));
        shelf.same("secret from words", SipHashKey.of(1, -2).exportSecret());

        for (HashKey key : List.of(
                sip,
                sip.withRounds(1, 3),
                sip.withRounds(4, 8),
                sip.withTagBits(128),
                tree,
                tree.withRounds(1, 3),
                half,
                half.withTagBits(64),
                highway,
                highway.withTagBits(128),
                highway.withTagBits(256))) {
            tags(shelf, key);
        }
        long[] batch = new Random(1).longs(100).toArray();
        sip.hashLongs(batch, batch);
        shelf.same("batch", Arrays.toString(batch));

        assignments(shelf, Sampler.of(sip, "checkout"));
        macs(shelf, new SipHashProvider());
        collections();
    }

    private static void tags(Shelf shelf, HashKey key) throws Exception {
        byte[] message = new byte[1100];
        new Random(2).nextBytes(message);
        List<Long> hashes =
                new ArrayList<>(List.of(key.hashInt(-4), key.hashLong(-5), key.hashUtf8(TEXT), key.hashUtf16(TEXT)));
        for (int length = 0; length < message.length; length++) {
            hashes.add(key.hash(message, 1, length));
        }
        Hasher hasher = key.newHasher().updateInt(6).updateUtf8(TEXT).update(ByteBuffer.wrap(message));

        String name = key.algorithm();
        shelf.same(name + " hashes", hashes);
        shelf.same(name + " secret", key.exportSecret());
        shelf.same(name + " stream", hasher.tag());
        shelf.same(name + " framing", key.hash(message, EVERY_PUT));
        Shelf.check(key.verify(message, shelf.stored(name + " tag", key.tag(message))), name + " refused its tag");
    }

    private static void assignments(Shelf shelf, Sampler sampler) throws Exception {
        List<Object> assignments = new ArrayList<>();
        for (int id = -500; id < 500; id++) {
            assignments.addAll(List.of(sampler.bucket(id, 7), sampler.bucket("us\u00e9r" + id, 1_000_000)));
            assignments.addAll(List.of(sampler.sample(id, 0.3), sampler.sample("user" + id, 0.5)));
        }
        shelf.same("assignments", assignments);
    }

    static void macs(Shelf shelf, Provider provider) throws Exception {
        for (String name : List.of("SIPHASH", "SIPHASH128-4-8", "HIGHWAYHASH-256")) {
            byte[] secret =
                    KeyGenerator.getInstance(name, provider).generateKey().getEncoded();
            Mac mac = Mac.getInstance(name, provider);
            mac.init(new SecretKeySpec(shelf.stored("Mac " + name + " secret", secret), name));
            shelf.same("Mac " + name, ((Mac) mac.clone()).doFinal(new byte[] {1, -2, 3}));
        }
    }

    private static void collections() {
        List<Object> keys = collidingKeys();
        keys.add(new Route("host", List.of(443)));
        Set<Object> set = new SipHashSet<>(keys);
        Shelf.check(keys.equals(new ArrayList<>(set)), "a set lost a key or its order");
        for (Map<Object, Integer> map :
                List.<Map<Object, Integer>>of(new SipHashMap<>(), new ConcurrentSipHashMap<>())) {
            keys.forEach(key -> map.merge(key, 1, Integer::sum));
            map.computeIfPresent(new Route("host", List.of(443)), (key, count) -> count + 1);
            map.entrySet().removeIf(entry -> entry.getValue() == 1);
            Shelf.check(map.equals(Map.of(new Route("host", List.of(443)), 2)), "a map has the wrong entries");
        }
    }

    /** Strings with one hashCode, enough to turn a table keyed. */
    static List<Object> collidingKeys() {
        List<Object> keys = new ArrayList<>();
        for (int bits = 64; bits < 128; bits++) {
            keys.add(Integer.toBinaryString(bits).replace("0", "Aa").replace("1", "BB"));
        }
        return keys;
    }
}
