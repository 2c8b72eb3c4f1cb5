import dev.siphash.Funnel;
import dev.siphash.SipHashKey;
import dev.siphash.collect.SipHashSet;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Set;

/** Runs before and after ProGuard: "records", or "write FILE", or "read FILE". */
public final class Shrunk {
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

    public static void main(String[] args) throws Exception {
        if (args[0].equals("records")) {
            checkRecords();
        } else if (args[0].equals("write")) {
            try (ObjectOutputStream out = new ObjectOutputStream(new FileOutputStream(args[1]))) {
                out.writeObject(Funnel.standard());
            }
        } else {
            try (ObjectInputStream in = new ObjectInputStream(new FileInputStream(args[1]))) {
                check(in.readObject() == Funnel.standard(), "the stored funnel is not the standard one");
            }
        }
    }

    private static void checkRecords() {
        SipHashKey key = SipHashKey.random();
        Set<Table> tables = new SipHashSet<>();
        Set<Long> hashes = new SipHashSet<>();
        for (int bits = 0; bits < 128; bits++) {
            tables.add(table(bits));
            hashes.add(key.hash(table(bits), Funnel.standard()));
        }
        check(tables.size() == 128 && tables.contains(table(77)), "a record was lost");
        check(hashes.size() == 128, "a component was not hashed");
        try {
            key.hash(new Caseless("a"), Funnel.standard());
            check(false, "a record with an equality of its own was taken");
        } catch (IllegalArgumentException refusal) {
            check(refusal.getMessage().contains("equals or hashCode"), refusal.getMessage());
        }
    }

    /** Each bit changes one component. */
    private static Table table(int bits) {
        Scheme scheme = (bits & 1) == 0 ? Scheme.HTTP : Scheme.HTTPS;
        Route route = new Route(scheme, "host" + (bits & 2), bits & 4, bits & 8, bits & 16, (bits & 32) == 0);
        return new Table(route, List.of("name" + (bits & 64)));
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
