package dev.siphash.collect;

import static dev.siphash.collect.OrderedTable.ABSENT;

import dev.siphash.Funnel;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import org.jspecify.annotations.Nullable;

/**
 * A hash set that stays fast whatever elements an attacker chooses. It treats its elements as {@link SipHashMap} treats
 * its keys, and iterates in insertion order.
 *
 * @param <E> the type of element
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class SipHashSet<E extends @Nullable Object> extends AbstractSet<E> {
    final OrderedTable<E, ?> table;

    /** Makes an empty set for the values that {@link Funnel#standard()} takes. */
    public SipHashSet() {
        this(KeyHashing.STANDARD, 0);
    }

    /**
     * Makes an empty set for the values that {@link Funnel#standard()} takes.
     *
     * @param expectedSize how many elements it holds before it has to grow
     * @throws IllegalArgumentException if the size is negative
     */
    public SipHashSet(int expectedSize) {
        this(KeyHashing.STANDARD, expectedSize);
    }

    /**
     * Makes an empty set for elements of any type.
     *
     * @param funnel puts the fields that an element's {@code equals} compares
     */
    public SipHashSet(Funnel<? super E> funnel) {
        this(KeyHashing.erase(funnel), 0);
    }

    /**
     * Copies a collection, under a new secret.
     *
     * @param source the elements; if it is a {@code SipHashSet}, or the key set of one of this package's maps, its
     *     funnel is kept, as in {@link SipHashMap#SipHashMap(java.util.Map)}
     */
    public SipHashSet(Collection<? extends E> source) {
        this(KeyHashing.funnelOf(source), source.size());
        addAll(source);
    }

    private SipHashSet(Funnel<Object> funnel, int expectedSize) {
        table = new OrderedTable<>(funnel, false, expectedSize, OrderedTable.MAX_CAPACITY);
    }

    @Override
    public int size() {
        return table.size();
    }

    @Override
    public boolean contains(@Nullable Object element) {
        return table.find(element) != ABSENT;
    }

    @Override
    public boolean add(E element) {
        int hash = table.hash(element);
        if (table.find(element, hash) != ABSENT) {
            return false;
        }
        table.append(element, hash);
        return true;
    }

    @Override
    public boolean remove(@Nullable Object element) {
        return table.removeIfPresent(table.find(element));
    }

    @Override
    public void clear() {
        table.clear();
    }

    @Override
    public Iterator<E> iterator() {
        return new TableIterator<>(table, table::keyAt);
    }

    @Override
    public Spliterator<E> spliterator() {
        return Spliterators.spliterator(this, TableViews.ORDERED_SET);
    }
}
