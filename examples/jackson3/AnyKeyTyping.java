package jackson3;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.siphash.collect.ConcurrentSipHashMap;
import dev.siphash.collect.SipHashMap;
import dev.siphash.collect.SipHashSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.jsontype.TypeIdResolver;
import tools.jackson.databind.jsontype.impl.ClassNameIdResolver;
import tools.jackson.databind.jsontype.impl.DefaultTypeResolverBuilder;

/**
 * Default typing for Jackson 3 under which a sender cannot choose one of the JDK's usual hash tables. Give it to
 * {@code setDefaultTyping}, beside the module in docs/json.md.
 *
 * <p>Our classes are final, so as with {@code Map.of()}, write one that is the root value through
 * {@code writerFor(Object.class)}.
 */
public final class AnyKeyTyping extends DefaultTypeResolverBuilder {
    private static final long serialVersionUID = 1;

    private static final Map<Class<?>, Class<?>> READ_AS = Map.of(
            HashSet.class, SipHashSet.class,
            LinkedHashSet.class, SipHashSet.class,
            HashMap.class, SipHashMap.class,
            LinkedHashMap.class, SipHashMap.class,
            ConcurrentHashMap.class, ConcurrentSipHashMap.class);

    private static final Map<Class<?>, Class<?>> WRITTEN_AS = Map.of(
            SipHashSet.class, LinkedHashSet.class,
            SipHashMap.class, LinkedHashMap.class,
            ConcurrentSipHashMap.class, ConcurrentHashMap.class);

    /** Takes the arguments of {@code activateDefaultTyping}. */
    public AnyKeyTyping(PolymorphicTypeValidator validator, DefaultTyping typing, JsonTypeInfo.As inclusion) {
        super(validator, typing, inclusion);
    }

    private AnyKeyTyping(AnyKeyTyping base, Class<?> defaultImpl) {
        super(base, defaultImpl);
    }

    @Override
    public AnyKeyTyping withDefaultImpl(Class<?> defaultImpl) {
        return new AnyKeyTyping(this, defaultImpl);
    }

    @Override
    protected TypeIdResolver idResolver(
            DatabindContext unused,
            JavaType declared,
            PolymorphicTypeValidator validator,
            Collection<NamedType> subtypes,
            boolean forWriting,
            boolean forReading) {
        return new ClassNameIdResolver(declared, subtypes, validator) {
            @Override
            public JavaType typeFromId(DatabindContext context, String id) {
                JavaType named = super.typeFromId(context, id); // The validator sees the name that was sent.
                Class<?> ours = named == null ? null : READ_AS.get(named.getRawClass());
                if (ours == null || !declared.isTypeOrSuperTypeOf(ours)) {
                    return named;
                }
                JavaType[] contents = named.isMapLikeType()
                        ? new JavaType[] {named.getKeyType(), named.getContentType()}
                        : new JavaType[] {named.getContentType()};
                return context.getTypeFactory().constructParametricType(ours, contents);
            }

            @Override
            protected String _idFrom(DatabindContext context, Object value, Class<?> type) {
                Class<?> jdk = WRITTEN_AS.get(type);
                return super._idFrom(context, value, jdk != null && declared.isTypeOrSuperTypeOf(jdk) ? jdk : type);
            }
        };
    }
}
