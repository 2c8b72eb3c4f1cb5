import dev.siphash.collect.SipHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sends the same colliding keys to a HashMap and a SipHashMap. The argument, 13 by default, is log2 of their number.
 */
public final class Flood {
    /** A record is not Comparable, so HashMap cannot sort a bucket full of them. */
    private record User(String name) {}

    private Flood() {}

    public static void main(String[] args) {
        if (args.length > 0 && !args[0].matches("1[0-9]|20")) {
            System.err.println("Usage: Flood [N], to send up to 2^N keys, with N from 10 to 20");
            System.exit(2);
        }
        int maxBits = args.length > 0 ? Integer.parseInt(args[0]) : 13;
        List<User> warmUp = collidingUsers(10);
        for (int i = 0; i < 20; i++) {
            millisToFill(new HashMap<>(), warmUp);
            millisToFill(new SipHashMap<>(), warmUp);
        }
        System.out.printf("%14s %14s %14s%n", "colliding keys", "HashMap", "SipHashMap");
        for (int bits = 10; bits <= maxBits; bits++) {
            List<User> users = collidingUsers(bits);
            System.out.printf(
                    "%,14d %,11.1f ms %,11.1f ms%n",
                    users.size(), millisToFill(new HashMap<>(), users), millisToFill(new SipHashMap<>(), users));
        }
    }

    /** "Aa" and "BB" have the same hashCode, and so do all strings of equally many of them. */
    private static List<User> collidingUsers(int bits) {
        List<User> users = new ArrayList<>();
        for (int i = 0; i < 1 << bits; i++) {
            StringBuilder name = new StringBuilder();
            for (int bit = 0; bit < bits; bit++) {
                name.append((i >> bit & 1) == 0 ? "Aa" : "BB");
            }
            users.add(new User(name.toString()));
        }
        return users;
    }

    private static double millisToFill(Map<User, Integer> visits, List<User> users) {
        long start = System.nanoTime();
        users.forEach(user -> visits.merge(user, 1, Integer::sum));
        return (System.nanoTime() - start) / 1e6;
    }
}
