package dev.siphash.collect;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and writes through while its mapping is in the table, even if it moves. After that it keeps its value. */
final class LiveEntry<K extends @Nullable Object, V extends @Nullable Object> implements Map.Entry<K, V> {
    private final OrderedTable<K, V> table;
    private final K key;
    private final int serial;
    private int position;
    private int modCount;
    private V lastSeen;

    LiveEntry(OrderedTable<K, V> table, int position) {
        this.table = table;
        this.key = table.keyAt(position);
        this.serial = table.serialAt(position);
        this.position = position;
        this.modCount = table.modCount();
        this.lastSeen = table.valueAt(position);
    }

    @Override
    public K getKey() {
        return key;
    }

    @Override
    public V getValue() {
        if (locate()) {
            lastSeen = table.valueAt(position);
        }
        return lastSeen;
    }

    @Override
    public V setValue(V value) {
        V old = locate() ? table.setValueAt(position, value) : lastSeen;
        lastSeen = value;
        return old;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Map.Entry<?, ?> entry
                && Objects.equals(key, entry.getKey())
                && Objects.equals(getValue(), entry.getValue());
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(key) ^ Objects.hashCode(getValue());
    }

    @Override
    public String toString() {
        return key + "=" + getValue();
    }

    /** Brings the position up to date, and tells whether there is one. */
    private boolean locate() {
        if (position >= 0 && modCount != table.modCount()) {
            position = table.relocate(position, serial, key);
            modCount = table.modCount();
        }
        return position >= 0;
    }
}
