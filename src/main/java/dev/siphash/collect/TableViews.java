package dev.siphash.collect;

import static dev.siphash.collect.OrderedTable.ABSENT;
import static java.util.Objects.requireNonNull;

import java.util.AbstractCollection;
import java.util.AbstractSet;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The keys, values and entries of a table. */
final class TableViews {
    private TableViews() {}

    /** The position of a key if it has the given value. */
    static int findEntry(OrderedTable<?, ?> table, @Nullable Object key, @Nullable Object value) {
        int position = table.find(key);
        return position >= 0 && Objects.equals(table.valueAt(position), value) ? position : ABSENT;
    }

    private static <T extends @Nullable Object> void forEach(
            OrderedTable<?, ?> table, IntFunction<T> elementAt, Consumer<? super T> action) {
        requireNonNull(action, "action");
        int modCount = table.modCount();
        for (int position = table.first(); position >= 0; position = table.after(position)) {
            action.accept(elementAt.apply(position));
            table.checkUnchangedSince(modCount);
        }
    }

    private abstract static class SetView<K extends @Nullable Object, V extends @Nullable Object, T>
            extends AbstractSet<T> {
        final OrderedTable<K, V> table;

        SetView(OrderedTable<K, V> table) {
            this.table = table;
        }

        abstract int positionOf(@Nullable Object element);

        abstract T elementAt(int position);

        @Override
        public int size() {
            return table.size();
        }

        @Override
        public boolean contains(@Nullable Object element) {
            return positionOf(element) >= 0;
        }

        @Override
        public boolean remove(@Nullable Object element) {
            return table.removeIfPresent(positionOf(element));
        }

        @Override
        public boolean removeAll(Collection<?> others) {
            if (table.policy.mayAsk(others)) {
                return super.removeAll(others);
            }
            int before = size();
            for (Object element : others.toArray()) { // A copy, as it may be a view of this table.
                remove(element);
            }
            return size() != before;
        }

        @Override
        public boolean retainAll(Collection<?> others) {
            if (table.policy.mayAsk(others)) {
                return super.retainAll(others);
            }
            BitSet kept = new BitSet();
            for (Object element : others) {
                int position = positionOf(element);
                if (position >= 0) {
                    kept.set(position);
                }
            }
            return table.retain(kept);
        }

        @Override
        public void clear() {
            table.clear();
        }

        @Override
        public Iterator<T> iterator() {
            return new TableIterator<>(table, this::elementAt);
        }

        @Override
        public void forEach(Consumer<? super T> action) {
            TableViews.forEach(table, this::elementAt, action);
        }

        @Override
        public Spliterator<T> spliterator() {
            return Spliterators.spliterator(this, Spliterator.ORDERED | Spliterator.DISTINCT);
        }
    }

    static final class Keys<K extends @Nullable Object, V extends @Nullable Object> extends SetView<K, V, K>
            implements KeyPolicy.KeyView {
        Keys(OrderedTable<K, V> table) {
            super(table);
        }

        @Override
        int positionOf(@Nullable Object key) {
            return table.find(key);
        }

        @Override
        K elementAt(int position) {
            return table.keyAt(position);
        }

        @Override
        public KeyPolicy policy() {
            return table.policy;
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
                    ? findEntry(table, entry.getKey(), entry.getValue())
                    : ABSENT;
        }

        @Override
        Map.Entry<K, V> elementAt(int position) {
            return new LiveEntry<>(table, position);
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
        public void forEach(Consumer<? super V> action) {
            TableViews.forEach(table, table::valueAt, action);
        }

        @Override
        public Spliterator<V> spliterator() {
            return Spliterators.spliterator(this, Spliterator.ORDERED);
        }

        /** The JDK's maps keep one view, which equals itself. Keeping one would make a read write. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Values<?> values && values.table == table;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(table);
        }
    }
}
