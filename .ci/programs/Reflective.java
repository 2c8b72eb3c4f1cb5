import dev.siphash.Funnel;
import dev.siphash.HighwayHashKey;
import dev.siphash.Simd;
import dev.siphash.SipHashKey;
import dev.siphash.SipTreeHashKey;
import dev.siphash.collect.SipHashSet;
import java.util.List;
import java.util.Set;

/** Uses what the library reaches by reflection: records, and the vector loops. Run it with the vector module. */
public final class Reflective {
    enum Scheme {
        HTTP,
        HTTPS
    }

    record Route(Scheme scheme, String host, int port, long id, double weight, boolean open) {}

    record Table(Route first, List<String> names) {}

    /** An optimizer would mark these methods final, and they would then pass for the compiler's. */
    record Caseless(String name) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Caseless that && name.equalsIgnoreCase(that.name);
        }

        @Override
        public int hashCode() {
            return name.length();
        }
    }

    private Reflective() {}

    public static void main(String[] args) {
        checkRecords();
        checkVectorLoops();
    }

    /** Which path wins depends on the machine, but a loop must load and give the scalar one's answers. */
    private static void checkVectorLoops() {
        byte[] message = new byte[5000];
        HighwayHashKey highway = HighwayHashKey.random();
        SipTreeHashKey tree = SipTreeHashKey.random();
        List<Long> scalar = List.of(highway.hash(message), tree.hash(message));
        String status = Simd.status();
        Shelf.check(!status.matches(".*(started without|cannot run the loop|wrong answer).*"), status);
        Shelf.check(scalar.equals(List.of(highway.hash(message), tree.hash(message))), "a vector loop changed a hash");
    }

    private static void checkRecords() {
        SipHashKey key = SipHashKey.random();
        Set<Table> tables = new SipHashSet<>();
        Set<Long> hashes = new SipHashSet<>();
        for (int bits = 0; bits < 128; bits++) {
            tables.add(table(bits));
            hashes.add(key.hash(table(bits), Funnel.standard()));
        }
        Shelf.check(tables.size() == 128 && tables.contains(table(77)), "a record was lost");
        Shelf.check(hashes.size() == 128, "a component was not hashed");
        try {
            key.hash(new Caseless("a"), Funnel.standard());
            Shelf.check(false, "a record with an equality of its own was taken");
        } catch (IllegalArgumentException refusal) {
            Shelf.check(refusal.getMessage().contains("equals or hashCode"), refusal.getMessage());
        }
    }

    /** Each bit changes one component. */
    private static Table table(int bits) {
        Scheme scheme = (bits & 1) == 0 ? Scheme.HTTP : Scheme.HTTPS;
        Route route = new Route(scheme, "host" + (bits & 2), bits & 4, bits & 8, bits & 16, (bits & 32) == 0);
        return new Table(route, List.of("name" + (bits & 64)));
    }
}
