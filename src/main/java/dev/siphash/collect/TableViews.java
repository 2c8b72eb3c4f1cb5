package dev.siphash.collect;

import static dev.siphash.collect.OrderedTable.ABSENT;

import dev.siphash.Funnel;
import java.util.AbstractCollection;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import org.jspecify.annotations.Nullable;

/** The keys, values and entries of a {@link SipHashMap}. */
final class TableViews {
    static final int ORDERED_SET = Spliterator.ORDERED | Spliterator.DISTINCT;

    private TableViews() {}

    private abstract static class SetView<K extends @Nullable Object, V extends @Nullable Object, T>
            extends AbstractSet<T> {
        final OrderedTable<K, V> table;

        SetView(OrderedTable<K, V> table) {
            this.table = table;
        }

        abstract int positionOf(@Nullable Object element);

        @Override
        public int size() {
            return table.size();
        }

        @Override
        public boolean contains(@Nullable Object element) {
            return positionOf(element) != ABSENT;
        }

        @Override
        public boolean remove(@Nullable Object element) {
            return table.removeIfPresent(positionOf(element));
        }

        @Override
        public void clear() {
            table.clear();
        }

        @Override
        public Spliterator<T> spliterator() {
            return Spliterators.spliterator(this, ORDERED_SET);
        }
    }

    static final class Keys<K extends @Nullable Object, V extends @Nullable Object> extends SetView<K, V, K>
            implements KeyHashing.KeyView {
        Keys(OrderedTable<K, V> table) {
            super(table);
        }

        @Override
        int positionOf(@Nullable Object key) {
            return table.find(key);
        }

        @Override
        public Iterator<K> iterator() {
            return new TableIterator<>(table, table::keyAt);
        }

        @Override
        public Funnel<Object> funnel() {
            return table.funnel;
        }
    }

    static final class Entries<K extends @Nullable Object, V extends @Nullable Object>
            extends SetView<K, V, Map.Entry<K, V>> {
        Entries(OrderedTable<K, V> table) {
            super(table);
        }

        @Override
        int positionOf(@Nullable Object element) {
            return element instanceof Map.Entry<?, ?> entry
                    ? table.findEntry(entry.getKey(), entry.getValue())
                    : ABSENT;
        }

        @Override
        public Iterator<Map.Entry<K, V>> iterator() {
            return new TableIterator<>(table, position -> new LiveEntry<>(table, position));
        }
    }

    static final class Values<V extends @Nullable Object> extends AbstractCollection<V> {
        private final OrderedTable<?, V> table;

        Values(OrderedTable<?, V> table) {
            this.table = table;
        }

        @Override
        public int size() {
            return table.size();
        }

        @Override
        public void clear() {
            table.clear();
        }

        @Override
        public Iterator<V> iterator() {
            return new TableIterator<>(table, table::valueAt);
        }

        @Override
        public Spliterator<V> spliterator() {
            return Spliterators.spliterator(this, Spliterator.ORDERED);
        }
    }

    /** Reads and writes through while its key is in the table, even if it moves. After that it keeps its value. */
    private static final class LiveEntry<K extends @Nullable Object, V extends @Nullable Object>
            implements Map.Entry<K, V> {
        private final OrderedTable<K, V> table;
        private final K key;
        private final int hash;
        private final int position;
        private final int modCount;
        private V lastSeen;

        LiveEntry(OrderedTable<K, V> table, int position) {
            this.table = table;
            this.key = table.keyAt(position);
            this.hash = table.hashAt(position);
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
            int current = locate();
            if (current != ABSENT) {
                lastSeen = table.valueAt(current);
            }
            return lastSeen;
        }

        @Override
        public V setValue(V value) {
            int current = locate();
            V old = current == ABSENT ? lastSeen : table.setValueAt(current, value);
            lastSeen = value;
            return old;
        }

        private int locate() {
            return modCount == table.modCount() ? position : table.find(key, hash);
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
    }
}
