package dev.siphash.collect;

import com.google.common.collect.ForwardingList;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Keys that HashMap finds, although their contents do not decide their equality or their hash code. */
final class OddKeys {
    private OddKeys() {}

    record User(long id, String name) implements Serializable {
        @Override
        public final boolean equals(Object other) {
            return other instanceof User user && id == user.id;
        }

        @Override
        public final int hashCode() {
            return (int) id % 7;
        }
    }

    static final class Edge extends SimpleImmutableEntry<Object, Object> {
        private static final long serialVersionUID = 1;

        Edge(Object from, Object to) {
            super(from, to);
        }

        @Override
        public boolean equals(Object other) {
            return super.equals(other) || Map.entry(getValue(), getKey()).equals(other);
        }

        @Override
        public int hashCode() {
            return super.hashCode();
        }
    }

    static final class Slot implements Map.Entry<Object, Object> {
        private Object value = 0;

        @Override
        public Object getKey() {
            return "key";
        }

        @Override
        public Object getValue() {
            return value;
        }

        @Override
        public Object setValue(Object newValue) {
            return value = newValue;
        }
    }

    static final class Amount extends BigDecimal {
        Amount(int number, int scale) {
            super(BigDecimal.valueOf(number).setScale(scale).toString());
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof BigDecimal number && compareTo(number) == 0;
        }

        @Override
        public int hashCode() {
            return stripTrailingZeros().hashCode();
        }
    }

    static final class IdentityList extends ArrayList<Object> {
        private static final long serialVersionUID = 1;

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }

    /** How a container compares: by a canonical form, which for some values is the value itself. */
    enum Form {
        SORTED(all -> all.stream()
                .sorted((a, b) -> a.toString().compareTo(b.toString()))
                .toList()),
        LOWER_CASE(all -> all.stream()
                .map(item -> item.toString().toLowerCase(Locale.ROOT))
                .toList()),
        DISTINCT(all -> all.stream().distinct().toList()),
        LEAST(all -> all.stream().map(Object::toString).sorted().limit(1).toList());

        final Function<Collection<?>, List<?>> of;

        Form(Function<Collection<?>, List<?>> of) {
            this.of = of;
        }
    }

    /** One class of keys, chosen at random. */
    record Rule(Form form, boolean equalsAnyOfItsKind, UnaryOperator<Integer> spoilHashCode) {
        List<Object> list(List<?> items) {
            return new ArrayList<>(items) {
                @Override
                public boolean equals(Object other) {
                    return other instanceof List<?> list
                            && (equalsAnyOfItsKind || other.getClass() == getClass())
                            && form.of.apply(this).equals(form.of.apply(list));
                }

                @Override
                public int hashCode() {
                    return spoilHashCode.apply(form.of.apply(this).hashCode());
                }
            };
        }

        Set<Object> set(List<?> items) {
            return new HashSet<>(items) {
                @Override
                public boolean equals(Object other) {
                    return other instanceof Set<?> set
                            && (equalsAnyOfItsKind || other.getClass() == getClass())
                            && Set.copyOf(form.of.apply(this)).equals(Set.copyOf(form.of.apply(set)));
                }

                @Override
                public int hashCode() {
                    return spoilHashCode.apply(Set.copyOf(form.of.apply(this)).hashCode());
                }
            };
        }

        /** Its first item is its id. */
        Map<Object, Object> map(List<?> items) {
            Map<Object, Object> map = new HashMap<>() {
                @Override
                public boolean equals(Object other) {
                    return other instanceof Map<?, ?> that
                            && (equalsAnyOfItsKind || other.getClass() == getClass())
                            && Objects.equals(get("id"), that.get("id"));
                }

                @Override
                public int hashCode() {
                    return spoilHashCode.apply(Map.of("id", get("id")).hashCode());
                }
            };
            items.forEach(item -> map.put(map.isEmpty() ? "id" : map.size(), item));
            return map;
        }
    }

    /** Ways to hide a list behind a class that says nothing of it. */
    static List<UnaryOperator<List<Object>>> wrappers() {
        return List.of(
                list -> list,
                Collections::unmodifiableList,
                Collections::synchronizedList,
                OddKeys::proxy,
                list -> new ForwardingList<Object>() {
                    @Override
                    protected List<Object> delegate() {
                        return list;
                    }
                });
    }

    @SuppressWarnings("unchecked")
    private static List<Object> proxy(List<Object> list) {
        return (List<Object>) Proxy.newProxyInstance(
                null,
                new Class<?>[] {List.class},
                (self, method, arguments) -> method.getName().equals("equals") && arguments[0] == self
                        ? true
                        : method.invoke(list, arguments));
    }
}
