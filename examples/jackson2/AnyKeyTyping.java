package jackson2;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper.DefaultTypeResolverBuilder;
import com.fasterxml.jackson.databind.ObjectMapper.DefaultTyping;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.jsontype.TypeIdResolver;
import com.fasterxml.jackson.databind.jsontype.impl.ClassNameIdResolver;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.siphash.collect.ConcurrentSipHashMap;
import dev.siphash.collect.SipHashMap;
import dev.siphash.collect.SipHashSet;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Default typing for Jackson 2 under which a sender cannot choose one of the JDK's usual hash tables. Give it to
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
        super(typing, validator);
        init(JsonTypeInfo.Id.CLASS, null).inclusion(inclusion);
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
            MapperConfig<?> config,
            JavaType declared,
            PolymorphicTypeValidator validator,
            Collection<NamedType> subtypes,
            boolean forWriting,
            boolean forReading) {
        return new ClassNameIdResolver(declared, config.getTypeFactory(), subtypes, validator) {
            @Override
            public JavaType typeFromId(DatabindContext context, String id) throws IOException {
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
            protected String _idFrom(Object value, Class<?> type, TypeFactory types) {
                Class<?> jdk = WRITTEN_AS.get(type);
                return super._idFrom(value, jdk != null && declared.isTypeOrSuperTypeOf(jdk) ? jdk : type, types);
            }
        };
    }
}
