package dev.siphash.collect;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.VarHandle;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.Spliterator;

/**
 * What {@link ConcurrentSipHashMap#newKeySet} returns. Stored streams hold this class's name, so it cannot change.
 *
 * @param <K> the type of the elements
 */
final class ConcurrentKeySet<K> extends AbstractSet<K> implements KeyPolicy.KeyView, Serializable {
    private static final long serialVersionUID = 1;

    private transient ConcurrentSipHashMap<K, Boolean> map;

    ConcurrentKeySet(ConcurrentSipHashMap<K, Boolean> map) {
        this.map = map;
        VarHandle.releaseFence(); // As after a final field.
    }

    @Override
    public KeyPolicy policy() {
        return map.placement.policy;
    }

    @Override
    public int size() {
        return map.size();
    }

    @Override
    public boolean contains(Object key) {
        return map.containsKey(key);
    }

    @Override
    public boolean add(K key) {
        return map.putIfAbsent(key, true) == null;
    }

    @Override
    public boolean remove(Object key) {
        return map.remove(key) != null;
    }

    @Override
    public boolean removeAll(Collection<?> others) {
        return map.keySet().removeAll(others);
    }

    @Override
    public boolean retainAll(Collection<?> others) {
        return map.keySet().retainAll(others);
    }

    @Override
    public void clear() {
        map.clear();
    }

    @Override
    public Iterator<K> iterator() {
        return map.keySet().iterator();
    }

    @Override
    public Spliterator<K> spliterator() {
        return map.keySet().spliterator();
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        SerialForm.write(out, new SipHashSet<>(this).table); // A copy, whose size holds still.
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        map = new ConcurrentSipHashMap<>(); // The funnel may lead back here.
        map = new ConcurrentSipHashMap<>(KeyPolicy.read(in), 0);
        SerialForm.read(in, map, true);
    }
}
