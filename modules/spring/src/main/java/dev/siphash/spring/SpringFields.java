package dev.siphash.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.util.ReflectionUtils;

/** Reads two fields that a RestClient's builder and its requests have no getter for. Without them, nothing is sent. */
final class SpringFields {
    private SpringFields() {}

    static @Nullable ClientHttpRequestFactory factoryOf(Object holder) {
        return (ClientHttpRequestFactory) read(holder, "requestFactory");
    }

    static List<?> interceptorsOf(Object request) {
        return (List<?>) requireNonNull(read(request, "interceptors"));
    }

    private static @Nullable Object read(Object holder, String name) {
        Field field = ReflectionUtils.findField(holder.getClass(), name);
        if (field == null) {
            throw new IllegalStateException("SipHashClients cannot work with " + holder.getClass());
        }
        ReflectionUtils.makeAccessible(field);
        return ReflectionUtils.getField(field, holder);
    }
}
