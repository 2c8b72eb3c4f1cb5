package dev.siphash.jackson;

import com.fasterxml.jackson.annotation.JsonTypeInfo.As;
import dev.siphash.Funnel;
import java.io.Serializable;
import java.lang.reflect.Type;

/** A mapper of either version of Jackson. The two share only their annotations. */
public interface Mapper extends Serializable {
    Object parse(String json, Type type) throws Exception;

    String write(Object value) throws Exception;

    String writeAsObject(Object value) throws Exception;

    /** Single quotes stand for double ones. */
    default Object read(String json, Type type) throws Exception {
        return parse(json.replace('\'', '"'), type);
    }

    interface Builder {
        Builder module();

        Builder module(Funnel<Object> keys);

        Builder foundModules();

        /** Default typing, which allows the classes of java.util, the library's and the tests' own. */
        Builder typing(String appliesTo, As inclusion);

        /** Allows the same classes under annotations. */
        Builder annotatedTyping();

        /** A deserializer under {@code SipHashSet} that gives an empty {@code HashSet}. */
        Builder ownSetReader();

        Mapper build();
    }
}
