package dev.siphash.jackson3;

import static java.util.Objects.requireNonNull;

import dev.siphash.Funnel;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.Version;
import tools.jackson.databind.AbstractTypeResolver;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.module.SimpleValueInstantiators;

/**
 * Makes Jackson read a set or map that a sender could flood into a table that takes any key and cannot be. It does so
 * at any depth, wherever the declared type is {@code Set}, {@code Map}, {@code ConcurrentMap}, {@code AbstractSet} or
 * {@code AbstractMap}, and wherever default typing names one of the JDK's usual hash tables.
 *
 * <p>What cannot be flooded is left as Jackson makes it, such as a map whose keys are strings or enums, and so all
 * untyped JSON. {@code findAndAddModules} finds this module.
 */
public final class SipHashModule extends JacksonModule implements Serializable {
    private static final long serialVersionUID = 1;

    /** Null for the tables' own choice. */
    @SuppressWarnings("serial") // The mapper is serializable if the funnel is.
    private final @Nullable Funnel<Object> keys;

    /** Makes a module whose tables hash the keys that the standard funnel knows. */
    public SipHashModule() {
        this.keys = null;
    }

    /**
     * Makes a module whose tables also hash classes of your own. It prevails over one with no funnel.
     *
     * @param keys is given to each table's {@code forAnyKey}
     */
    public SipHashModule(Funnel<Object> keys) {
        this.keys = requireNonNull(keys, "keys");
    }

    @Override
    public String getModuleName() {
        return "siphash";
    }

    @Override
    public Version version() {
        return Version.unknownVersion();
    }

    /** Jackson keeps one module for each id, and the one that it finds by itself must not displace a funnel. */
    @Override
    public Object getRegistrationId() {
        return keys == null ? "siphash" : "siphash with a funnel";
    }

    @Override
    public void setupModule(SetupContext context) {
        context.addAbstractTypeResolver(new Implementations());
        context.appendAnnotationIntrospector(new Typing.Finder());
        if (keys != null) {
            SimpleValueInstantiators makers = new SimpleValueInstantiators();
            for (Table table : Table.values()) {
                makers.addValueInstantiator(table.ours, new Maker(table, keys));
            }
            context.addValueInstantiators(makers);
        }
    }

    private static final class Implementations extends AbstractTypeResolver implements Serializable {
        private static final long serialVersionUID = 1;

        @Override
        public @Nullable JavaType findTypeMapping(DeserializationConfig config, JavaType type) {
            Table table = Table.FOR_ABSTRACT.get(type.getRawClass());
            return table == null ? null : table.replace(type, config.getTypeFactory());
        }
    }

    private static final class Maker extends ValueInstantiator.Base {
        private final Table table;

        private final Funnel<Object> keys;

        Maker(Table table, Funnel<Object> keys) {
            super(table.ours);
            this.table = table;
            this.keys = keys;
        }

        @Override
        public boolean canCreateUsingDefault() {
            return true;
        }

        @Override
        public Object createUsingDefault(DeserializationContext context) {
            return table.empty(keys);
        }
    }
}
