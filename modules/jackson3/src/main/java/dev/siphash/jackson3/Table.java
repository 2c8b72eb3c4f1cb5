package dev.siphash.jackson3;

import dev.siphash.Funnel;
import dev.siphash.collect.ConcurrentSipHashMap;
import dev.siphash.collect.SipHashMap;
import dev.siphash.collect.SipHashSet;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** Each of our tables, and which of the JDK's types it stands in for. */
enum Table {
    SET(SipHashSet.class, LinkedHashSet.class),
    MAP(SipHashMap.class, LinkedHashMap.class),
    CONCURRENT_MAP(ConcurrentSipHashMap.class, ConcurrentHashMap.class);

    static final Map<Class<?>, Table> FOR_ABSTRACT = Map.of(
            Set.class, SET,
            AbstractSet.class, SET,
            Map.class, MAP,
            AbstractMap.class, MAP,
            ConcurrentMap.class, CONCURRENT_MAP);

    static final Map<Class<?>, Table> FOR_CONCRETE = Map.of(
            HashSet.class, SET,
            LinkedHashSet.class, SET,
            HashMap.class, MAP,
            LinkedHashMap.class, MAP,
            ConcurrentHashMap.class, CONCURRENT_MAP);

    private static final Set<Class<?>> NEVER_COLLIDE =
            Set.of(Boolean.class, Byte.class, Short.class, Character.class, Integer.class, Float.class);

    /**
     * The JDK sorts these when they collide; a key declared as Object is read as a string. That saves a map, but not a
     * set, which can be sent null again and again, and searches for it among all the keys whose hash code is 0.
     */
    private static final Set<Class<?>> SORTED =
            Set.of(Object.class, String.class, Long.class, Double.class, UUID.class);

    final Class<?> ours;
    final Class<?> jdk;

    Table(Class<?> ours, Class<?> jdk) {
        this.ours = ours;
        this.jdk = jdk;
    }

    /** Whether a value of the declared class could be either one of our tables or the JDK's. */
    static boolean standsIn(Class<?> declared) {
        return Stream.of(values())
                .anyMatch(table -> declared.isAssignableFrom(table.ours) && declared.isAssignableFrom(table.jdk));
    }

    /** Our table with the keys and values of the JDK's type, or null if that cannot be flooded. */
    @Nullable
    JavaType replace(JavaType type, TypeFactory types) {
        JavaType key = this == SET ? type.getContentType() : type.getKeyType();
        if (!canFlood(key)) {
            return null;
        }
        JavaType replacement = this == SET
                ? types.constructParametricType(ours, key)
                : types.constructParametricType(ours, key, type.getContentType());
        return replacement.withHandlersFrom(type); // These hold what a field's annotations ask for.
    }

    private boolean canFlood(JavaType key) {
        if (key.isEnumType() || NEVER_COLLIDE.contains(key.getRawClass())) {
            return false;
        }
        boolean hasOwnReader = key.getValueHandler() != null; // It may give keys of any class.
        return this == SET || hasOwnReader || !SORTED.contains(key.getRawClass());
    }

    Object empty(Funnel<Object> keys) {
        return switch (this) {
            case SET -> SipHashSet.forAnyKey(keys);
            case MAP -> SipHashMap.forAnyKey(keys);
            case CONCURRENT_MAP -> ConcurrentSipHashMap.forAnyKey(keys);
        };
    }
}
