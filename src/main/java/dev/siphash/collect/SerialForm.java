package dev.siphash.collect;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectInputValidation;
import java.io.ObjectOutputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of every collection here: its policy, its size, and its keys, each with its value if it has one.
 *
 * <p>Keys are placed as they are read, so that an owner's {@code readObject} finds its collection filled. But in a
 * cyclic graph a key's fields, or the funnel's, may not be set yet, and the key then hashes wrongly, throws, or passes
 * for another. So nothing is dropped or refused at first: from the first key that cannot be placed, the rest are kept
 * <i>unplaced</i>. When the whole graph has been read, a collection that cannot find all its keys places them again,
 * and what is wrong then is wrong with the stream.
 */
final class SerialForm {
    private SerialForm() {}

    static void write(ObjectOutputStream out, OrderedTable<?, ?> table) throws IOException {
        table.policy.write(out);
        int modCount = table.modCount();
        out.writeInt(table.size());
        for (int position = table.first(); position >= 0; position = table.after(position)) {
            Object value = valueAt(table, position);
            out.writeObject(table.keyAt(position));
            if (table.hasValues()) {
                out.writeObject(value);
            }
            table.checkUnchangedSince(modCount);
        }
    }

    /** Reads what follows the policy. */
    static void read(ObjectInputStream in, OrderedTable<?, ?> target) throws IOException, ClassNotFoundException {
        @SuppressWarnings("unchecked") // A stream's types cannot be checked.
        var table = (OrderedTable<Object, Object>) target;
        readEntries(in, table);
        afterTheGraph(in, () -> {
            if (!findsItsKeys(table)) {
                var entries = new OrderedTable<Object, Object>(table.policy, table.hasValues());
                placeAll(table, entries);
                table.clear();
                placeAll(entries, table);
            }
        });
    }

    /**
     * Reads what follows the policy. The entries pass through a table, which can see a flood.
     *
     * @param present the value of every key, or null if the stream has values
     */
    static void read(ObjectInputStream in, ConcurrentSipHashMap<?, ?> target, @Nullable Object present)
            throws IOException, ClassNotFoundException {
        @SuppressWarnings("unchecked") // A stream's types cannot be checked.
        var map = (ConcurrentSipHashMap<Object, Object>) target;
        var table = new OrderedTable<Object, Object>(map.placement.policy, present == null);
        boolean placed = readEntries(in, table);
        for (int position = table.first(); position >= 0; position = table.after(position)) {
            Object key = table.keyAt(position);
            Object value = present != null ? present : table.valueAt(position);
            if (key == null || value == null) {
                throw new InvalidObjectException("The stream has a null for a concurrent collection");
            }
            Object stored = placed ? map.placement.toStore(key) : new HashedKey(key, position, table.policy);
            map.placement.home(stored).put(stored, value);
        }
        afterTheGraph(in, () -> {
            if (!placed || !map.keySet().stream().allMatch(map::containsKey)) {
                SipHashMap<Object, Object> entries = new SipHashMap<>(map.placement.policy, 0);
                for (Map.Entry<Object, Object> entry : map.entrySet()) {
                    place(entries.table, entry.getKey(), entry.getValue());
                }
                map.clear();
                map.putAll(entries);
            }
        });
    }

    /** Tells whether every key was placed. The table grows as entries arrive, so a false size allocates nothing. */
    private static boolean readEntries(ObjectInputStream in, OrderedTable<Object, Object> table)
            throws IOException, ClassNotFoundException {
        int size = in.readInt();
        if (size < 0) {
            throw new InvalidObjectException("The stream has a negative size: " + size);
        }
        boolean placed = true;
        for (int i = 0; i < size; i++) {
            Object key = in.readObject();
            Object value = table.hasValues() ? in.readObject() : null;
            try {
                if (placed) {
                    place(table, key, value);
                }
            } catch (InvalidObjectException | RuntimeException perhapsPartlyRead) {
                placed = false;
            }
            if (!placed) {
                setValueAt(table, table.appendUnplaced(key), value);
            }
        }
        return placed;
    }

    private static void afterTheGraph(ObjectInputStream in, ObjectInputValidation check) throws IOException {
        ObjectInputValidation explained = () -> {
            try {
                check.validateObject();
            } catch (RuntimeException e) {
                var refusal = new InvalidObjectException("The stream has a key that its funnel does not take: " + e);
                refusal.initCause(e);
                throw refusal;
            }
        };
        in.registerValidation(explained, Integer.MAX_VALUE); // Before the checks of owners, which may use the keys.
    }

    private static boolean findsItsKeys(OrderedTable<?, ?> table) {
        int position = table.first();
        while (position >= 0 && table.find(table.keyAt(position)) == position) {
            position = table.after(position);
        }
        return position < 0;
    }

    private static void placeAll(OrderedTable<?, ?> from, OrderedTable<Object, Object> to)
            throws InvalidObjectException {
        for (int position = from.first(); position >= 0; position = from.after(position)) {
            place(to, from.keyAt(position), valueAt(from, position));
        }
    }

    private static void place(OrderedTable<Object, Object> table, Object key, @Nullable Object value)
            throws InvalidObjectException {
        int hash = table.hash(key);
        int position = table.find(key, hash);
        if (position >= 0) {
            throw new InvalidObjectException("The stream has the same key twice");
        }
        if (table.hasTooManyLike(key, hash, position)) { // A stream could choose a funnel that tells no keys apart.
            var refusal = new InvalidObjectException(
                    "The stream's funnel puts more than " + TooManyCollisionsException.LIMIT + " keys in one bucket");
            refusal.initCause(table.policy.takesAnyKey() && key != null ? table.policy.tooManyLike(key) : null);
            throw refusal;
        }
        setValueAt(table, table.append(key, hash, position), value);
    }

    private static @Nullable Object valueAt(OrderedTable<?, ?> table, int position) {
        return table.hasValues() ? table.valueAt(position) : null;
    }

    @SuppressWarnings("NullAway") // A table takes null.
    private static void setValueAt(OrderedTable<?, Object> table, int position, @Nullable Object value) {
        if (table.hasValues()) {
            table.setValueAt(position, value);
        }
    }
}
