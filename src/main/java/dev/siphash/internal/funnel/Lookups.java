package dev.siphash.internal.funnel;

import dev.siphash.Funnel;

/** For collections, whose lookups may be given any object. */
public final class Lookups {
    private Lookups() {}

    /**
     * The twin of a standard or built funnel, or any other funnel itself. The twin gives the same bytes for every value
     * that its original takes. For a type that the original refuses it puts a marker that no such value has, and
     * carries on. It still refuses a value that is too deep.
     */
    public static Funnel<Object> lenient(Funnel<Object> funnel) {
        return funnel instanceof StandardFunnel standard ? standard.lenient : funnel;
    }
}
