package dev.siphash.internal.funnel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EqualityTest {
    private record Plain(int id, String name) {}

    private record ById(int id, String name) {
        @Override
        public final boolean equals(Object other) {
            return other instanceof ById that && id == that.id;
        }

        @Override
        public final int hashCode() {
            return id;
        }
    }

    private record Pair(String getKey, String getValue) implements Map.Entry<String, String> {
        @Override
        public String setValue(String value) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Map.Entry<?, ?> entry && getKey.equals(entry.getKey());
        }

        @Override
        public int hashCode() {
            return getKey.hashCode();
        }
    }

    /** Its elements are 0 and 1. */
    private static class Two extends AbstractList<Integer> {
        @Override
        public Integer get(int index) {
            return index;
        }

        @Override
        public int size() {
            return 2;
        }
    }

    @Test
    void onlyAKnownClassOrTheCompilersRecordIsSure() {
        for (Object value : List.of(new ArrayList<>(), List.of(1), Set.of(), Map.entry(1, 2), new Plain(1, "a"))) {
            assertEquals(Equality.BY_CONTENTS, Equality.of(value.getClass()), value.getClass()::getName);
        }
        for (Object value : List.of(new Two(), Collections.synchronizedList(List.of()), new Pair("a", "b"))) {
            assertEquals(Equality.IN_DOUBT, Equality.of(value.getClass()), value.getClass()::getName);
        }
        assertEquals(Equality.OWN, Equality.of(ById.class));
    }

    @Test
    void aValueThatCannotBeReadDoesNotLookPlain() {
        assertTrue(Equality.looksPlain(Kind.LIST, new Two()));
        assertFalse(Equality.looksPlain(Kind.LIST, new Two() {
            @Override
            public Integer get(int index) {
                throw new IllegalStateException("not loaded");
            }
        }));
    }

    @Test
    void aValueIgnoresOrderOnlyIfItEqualsItsReverse() {
        assertFalse(Equality.ignoresOrder(Kind.LIST, new Two()));
        assertFalse(Equality.ignoresOrder(Kind.ENTRY, Map.entry("a", "b")));
        assertFalse(Equality.ignoresOrder(Kind.ENTRY, Map.entry("a", "a")));
        assertTrue(Equality.ignoresOrder(Kind.LIST, new Two() {
            @Override
            public boolean equals(Object other) {
                return other instanceof List<?> list && list.size() == 2 && list.containsAll(this);
            }

            @Override
            public int hashCode() {
                return 1;
            }
        }));
    }
}
