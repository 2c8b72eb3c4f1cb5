package dev.siphash.collect;

import static java.util.Objects.requireNonNull;

import dev.siphash.internal.funnel.UnsupportedValueException;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The keys and entries of a {@link ConcurrentSipHashMap}, unwrapped. */
final class ConcurrentViews {
    private ConcurrentViews() {}

    private abstract static class SetView<K, V, T> extends AbstractSet<T> {
        final ConcurrentSipHashMap<K, V> owner;

        SetView(ConcurrentSipHashMap<K, V> owner) {
            this.owner = owner;
        }

        abstract T unwrap(Map.Entry<Object, V> stored);

        /** The key that an element has, if it is of the right kind. */
        abstract @Nullable Object keyOf(@Nullable Object element);

        /** Whether an element whose key is that of {@code mine} stands for it. */
        abstract boolean matches(Object element, T mine);

        @Override
        public boolean removeAll(Collection<?> others) {
            if (owner.placement.policy.mayAsk(others)) {
                return super.removeAll(others);
            }
            boolean changed = false;
            for (Object element : others.toArray()) {
                changed |= element != null && remove(element);
            }
            return changed;
        }

        @Override
        public boolean retainAll(Collection<?> others) {
            if (owner.placement.policy.mayAsk(others)) {
                return super.retainAll(others);
            }
            Map<@Nullable Object, List<Object>> byKey = new SipHashMap<>(owner.placement.policy, 0);
            for (Object element : others) {
                try {
                    byKey.computeIfAbsent(keyOf(element), key -> new ArrayList<>(1))
                            .add(element);
                } catch (UnsupportedValueException | ClassCastException cannotBeInTheMap) {
                    // So it retains nothing.
                }
            }
            return removeIf(mine ->
                    byKey.getOrDefault(keyOf(mine), List.of()).stream().noneMatch(element -> matches(element, mine)));
        }

        @Override
        public int size() {
            return owner.size();
        }

        @Override
        public void clear() {
            owner.clear();
        }

        @Override
        public Iterator<T> iterator() {
            Iterator<Map.Entry<Object, V>> stored = owner.map.entrySet().iterator();
            return new Iterator<>() {
                @Override
                public boolean hasNext() {
                    return stored.hasNext();
                }

                @Override
                public T next() {
                    return unwrap(stored.next());
                }

                @Override
                public void remove() {
                    stored.remove();
                }
            };
        }

        /** Concurrent and so not sized: a stream would fail if the size changed under it. */
        @Override
        public Spliterator<T> spliterator() {
            return Spliterators.spliterator(this, Spliterator.CONCURRENT | Spliterator.DISTINCT | Spliterator.NONNULL);
        }
    }

    static final class Keys<K, V> extends SetView<K, V, K> implements KeyPolicy.KeyView {
        Keys(ConcurrentSipHashMap<K, V> owner) {
            super(owner);
        }

        @Override
        @Nullable
        Object keyOf(@Nullable Object element) {
            return element;
        }

        @Override
        boolean matches(Object element, K mine) {
            return true;
        }

        @Override
        K unwrap(Map.Entry<Object, V> stored) {
            return ConcurrentPlacement.unwrap(stored.getKey());
        }

        @Override
        public boolean contains(Object key) {
            return owner.containsKey(key);
        }

        @Override
        public boolean remove(Object key) {
            return owner.remove(key) != null;
        }

        @Override
        public KeyPolicy policy() {
            return owner.placement.policy;
        }
    }

    static final class Entries<K, V> extends SetView<K, V, Map.Entry<K, V>> {
        Entries(ConcurrentSipHashMap<K, V> owner) {
            super(owner);
        }

        @Override
        @Nullable
        Object keyOf(@Nullable Object element) {
            return element instanceof Map.Entry<?, ?> entry ? entry.getKey() : null;
        }

        @Override
        boolean matches(Object element, Map.Entry<K, V> mine) {
            return mine.getValue().equals(((Map.Entry<?, ?>) element).getValue());
        }

        @Override
        Map.Entry<K, V> unwrap(Map.Entry<Object, V> stored) {
            return new AbstractMap.SimpleEntry<K, V>(ConcurrentPlacement.unwrap(stored.getKey()), stored.getValue()) {
                private static final long serialVersionUID = 1;

                @Override
                public V setValue(V value) {
                    owner.map.put(stored.getKey(), value);
                    return super.setValue(value);
                }
            };
        }

        @Override
        public boolean contains(@Nullable Object element) {
            return element instanceof Map.Entry<?, ?> entry
                    && entry.getKey() != null
                    && entry.getValue() != null
                    && entry.getValue().equals(owner.get(entry.getKey()));
        }

        @Override
        public boolean remove(@Nullable Object element) {
            return element instanceof Map.Entry<?, ?> entry
                    && entry.getKey() != null
                    && owner.remove(entry.getKey(), entry.getValue());
        }

        /** Spares an entry whose value another thread replaced after the filter saw it. */
        @Override
        public boolean removeIf(Predicate<? super Map.Entry<K, V>> filter) {
            requireNonNull(filter, "filter");
            return owner.map.entrySet().removeIf(stored -> filter.test(unwrap(stored)));
        }
    }
}
