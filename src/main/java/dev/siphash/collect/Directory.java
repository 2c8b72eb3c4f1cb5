package dev.siphash.collect;

import static dev.siphash.collect.TooManyCollisionsException.LIMIT;

import java.io.Serializable;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives one table its keyed hashes. Most keys get SipHash of their contents. Two kinds are also <i>listed</i>, under
 * their {@code hashCode} as in {@code HashMap}, and a key that equals a listed one gets that one's hash.
 *
 * <ul>
 *   <li>A key with a part <i>in doubt</i> may equal one with other contents, or may change, and is found here all the
 *       same. Once the limit's worth share a {@code hashCode}, they go by their contents alone if all look plain. If
 *       not, the next is refused.
 *   <li>A key that {@code HashMap} could order, and that meets a {@link #CROWD} with its hash or in doubt, is
 *       <i>sorted</i> into a tree here, and gets a random hash.
 * </ul>
 *
 * <p>It is safe for many threads. A lookup writes nothing but a group's lock.
 */
class Directory {
    /** {@code HashMap} too first calls {@code compareTo} for the eleventh key. */
    static final int CROWD = 10;

    /** Having these in common is no reason to think that two classes have equal values. */
    private static final Set<Class<?>> COMMONPLACE =
            Set.of(Object.class, Record.class, Comparable.class, Serializable.class, Cloneable.class);

    private static final ClassValue<Boolean> IS_ORDERED = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Arrays.stream(type.getGenericInterfaces())
                    .anyMatch(above -> above instanceof ParameterizedType comparable
                            && comparable.getRawType() == Comparable.class
                            && comparable.getActualTypeArguments()[0] == type);
        }
    };

    /** The secret hashes these numbers to make the random hashes. */
    private static final AtomicLong SERIALS = new AtomicLong();

    final KeyPolicy policy;

    private final TableSecret secret = TableSecret.next();

    /** Made for the first listing. Its keys are ordered, so it cannot be flooded. */
    private volatile @Nullable ConcurrentHashMap<Integer, Group> groups;

    Directory(KeyPolicy policy) {
        this.policy = policy;
    }

    /** As {@link KeyPolicy#hashToFind}. */
    final int hashToFind(Object key) {
        Listing listing = find(key);
        return listing != null ? listing.hash : policy.hashToFind(secret, key);
    }

    /** As {@link KeyPolicy#hashToStore}, so it does not look for a listing. */
    final int hashContents(Object key, KeyPolicy.Notes notes) {
        return policy.hashToStore(secret, key, notes);
    }

    final @Nullable Listing find(Object key) {
        Map<Integer, Group> all = groups;
        Group group = all == null ? null : all.get(key.hashCode());
        return group == null ? null : group.find(key);
    }

    /**
     * Lists a key that is about to be added, if it needs that. The listing stays at least until it is released.
     *
     * @param hash as {@link #hashContents} gave it
     * @param alike how many keys of the table have that hash
     * @param mayBeListed whether to look first for the listing of an equal key, and return that
     * @param isRestored whether the key comes from a table that took it
     */
    final @Nullable Listing enter(Object key, int hash, int alike, boolean mayBeListed, boolean isRestored) {
        boolean isOrdered = (hash < 0 || alike >= CROWD) && IS_ORDERED.get(key.getClass());
        if (hash >= 0 && !isOrdered && !(mayBeListed && groups != null && groups().containsKey(key.hashCode()))) {
            return null;
        }
        @Nullable Listing[] entered = {null};
        groups().compute(key.hashCode(), (hashCode, old) -> {
            Group group = old != null ? old : new Group(hashCode);
            synchronized (group) {
                Listing listing = mayBeListed ? group.find(key) : null;
                if (listing == null && isOrdered && Math.max(alike, group.doubted.listings.size()) >= CROWD) {
                    int random = (int) secret.key.hashLong(SERIALS.getAndIncrement()) >>> 1;
                    listing = group.sort(new Listing(key, random, policy, group), alike);
                } else if (listing == null && hash < 0) {
                    listing = group.doubt(new Listing(key, hash & Integer.MAX_VALUE, policy, group), alike, isRestored);
                }
                if (listing != null) {
                    listing.users++;
                }
                entered[0] = listing;
                return group.isEmpty() ? null : group;
            }
        });
        return entered[0];
    }

    /** Ends one use that {@link #enter} began. */
    final void release(Listing listing) {
        synchronized (listing.group) {
            listing.users--;
        }
    }

    /** Removes a listing, unless it is in use or the table holds it. */
    final void prune(Listing listing, Predicate<Listing> isStored) {
        groups().computeIfPresent(listing.group.hashCode, (unused, group) -> {
            synchronized (group) {
                if (listing.users == 0 && listing.shelf != null && !isStored.test(listing)) {
                    group.remove(listing, listing.shelf);
                }
                return group.isEmpty() ? null : group;
            }
        });
    }

    final void pruneAll(Predicate<Listing> isStored) {
        if (groups != null) {
            groups().values().forEach(group -> group.all().forEach(listing -> prune(listing, isStored)));
        }
    }

    /** Only for a table that one thread has to itself. */
    void clear() {
        groups = null;
    }

    private ConcurrentHashMap<Integer, Group> groups() {
        ConcurrentHashMap<Integer, Group> all = groups;
        return all != null ? all : makeGroups();
    }

    private synchronized ConcurrentHashMap<Integer, Group> makeGroups() {
        ConcurrentHashMap<Integer, Group> all = groups;
        if (all == null) {
            all = new ConcurrentHashMap<>();
            groups = all;
        }
        return all;
    }

    private static boolean areRelated(@Nullable Class<?> type, Class<?> other) {
        return type != null
                && !COMMONPLACE.contains(type)
                && (type.isAssignableFrom(other)
                        || areRelated(type.getSuperclass(), other)
                        || Arrays.stream(type.getInterfaces()).anyMatch(above -> areRelated(above, other)));
    }

    /** A listed key, with the hash that its table has it under. Its group's lock guards the rest. */
    static final class Listing extends HashedKey {
        /** How many keys could not be told from this one without {@code equals} when it was listed. */
        int rivals;

        private final Group group;
        private @Nullable Shelf shelf;
        private int users;
        private boolean lookedPlain;

        private Listing(Object key, int hash, KeyPolicy policy, Group group) {
            super(key, hash, policy);
            this.group = group;
        }

        private boolean looksPlain() {
            lookedPlain = lookedPlain || policy.looksPlain(key);
            return lookedPlain;
        }
    }

    /** Keys that only {@code equals} tells apart. */
    private static final class Shelf {
        final List<Listing> listings = new ArrayList<>(1);

        /** Takes keys of one class, or shelves of them. */
        @SuppressWarnings("unchecked") // The class is Comparable to itself.
        static int compare(Object a, Object b) {
            return a == b ? 0 : ((Comparable<Object>) keyOf(a)).compareTo(keyOf(b));
        }

        private static Object keyOf(Object keyOrShelf) {
            return keyOrShelf instanceof Shelf shelf ? shelf.listings.get(0).key : keyOrShelf;
        }

        Listing add(Listing listing) {
            listings.add(listing);
            listing.shelf = this;
            return listing;
        }

        @Nullable
        Listing find(Object key) {
            for (Listing listing : listings) {
                if (listing.policy.isSame(key, listing.key)) {
                    return listing;
                }
            }
            return null;
        }
    }

    /** The listed keys with one {@code hashCode}. */
    private static final class Group {
        final Integer hashCode;

        private final Shelf doubted = new Shelf();
        private Map<Class<?>, Map<Object, Shelf>> trees = Map.of();
        private boolean trustsContents;

        Group(Integer hashCode) {
            this.hashCode = hashCode;
        }

        boolean isEmpty() {
            return doubted.listings.isEmpty() && trees.isEmpty();
        }

        synchronized @Nullable Listing find(Object key) {
            Listing found = trustsContents ? null : doubted.find(key);
            for (Map.Entry<Class<?>, Map<Object, Shelf>> tree : trees.entrySet()) {
                found = found != null ? found : search(tree.getValue(), tree.getKey(), key);
            }
            return found;
        }

        /** No order leads to a key of another class, so that is sought through the whole tree, as in HashMap. */
        private static @Nullable Listing search(Map<Object, Shelf> tree, Class<?> type, Object key) {
            if (type == key.getClass()) {
                Shelf ties = tree.get(key);
                return ties == null ? null : ties.find(key);
            }
            if (tree.size() <= LIMIT || areRelated(type, key.getClass())) {
                for (Shelf ties : tree.values()) {
                    Listing found = ties.find(key);
                    if (found != null) {
                        return found;
                    }
                }
            }
            return null;
        }

        synchronized List<Listing> all() {
            List<Listing> all = new ArrayList<>(doubted.listings);
            trees.values().forEach(tree -> tree.values().forEach(ties -> all.addAll(ties.listings)));
            return all;
        }

        /** Past the limit, returns null for a key that goes by its contents, or a listing that is to be refused. */
        @Nullable
        Listing doubt(Listing listing, int alike, boolean isRestored) {
            if (doubted.listings.size() < LIMIT) {
                listing.rivals = alike;
                return doubted.add(listing);
            }
            listing.rivals = LIMIT;
            trustsContents = trustsContents || doubted.listings.stream().allMatch(Listing::looksPlain);
            return isRestored || (trustsContents && listing.looksPlain()) ? null : listing;
        }

        Listing sort(Listing listing, int alike) {
            trees = trees.isEmpty() ? new HashMap<>(2) : trees;
            Shelf own = new Shelf();
            own.add(listing);
            Shelf ties = trees.computeIfAbsent(listing.key.getClass(), type -> new TreeMap<>(Shelf::compare))
                    .putIfAbsent(own, own);
            if (ties == null) {
                return listing;
            }
            // No more than a quick table's chain can have been added unsorted, so any others are of other classes.
            listing.rivals = ties.listings.size() + Math.min(alike, OrderedTable.CHAIN_LIMIT);
            return ties.add(listing);
        }

        @SuppressWarnings("ReferenceEquality") // Keys that change can become equal.
        void remove(Listing listing, Shelf shelf) {
            Map<Object, Shelf> tree = trees.get(listing.key.getClass());
            if (tree != null && shelf != doubted && shelf.listings.size() == 1) {
                if (!tree.remove(shelf, shelf)) { // Its key's order has changed.
                    tree.values().remove(shelf);
                }
                trees.values().removeIf(Map::isEmpty);
            }
            shelf.listings.removeIf(other -> other == listing);
            listing.shelf = null;
            trustsContents &= shelf != doubted;
        }
    }
}
