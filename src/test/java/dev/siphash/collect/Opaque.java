package dev.siphash.collect;

import dev.siphash.Funnel;
import java.io.Serializable;
import java.util.function.Function;

/** A key that no table can see into, with a hash code that the test chooses. It counts the calls of its equals. */
public final class Opaque implements Serializable {
    /** Tells all keys apart. */
    public static final Funnel<Object> BY_ID = Funnel.builder()
            .addFields(Opaque.class, (Function<Opaque, Object> & Serializable) key -> key.id)
            .build();

    private static final long serialVersionUID = 1;

    static int comparisons;

    private final int hashCode;
    private final int id;

    public Opaque(int hashCode, int id) {
        this.hashCode = hashCode;
        this.id = id;
    }

    @Override
    public boolean equals(Object other) {
        comparisons++;
        return other instanceof Opaque that && id == that.id && hashCode == that.hashCode;
    }

    @Override
    public int hashCode() {
        return hashCode;
    }

    @Override
    public String toString() {
        return "private-" + id;
    }
}
