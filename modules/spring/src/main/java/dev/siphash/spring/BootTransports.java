package dev.siphash.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.Ordered;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.RestClient;

/**
 * Chooses the request factory under a signed client. The one that Boot puts in a builder follows redirects, unverified
 * and with the old signature, so it gives way to a twin that does not. One that the application chose is kept, with its
 * time-outs and its TLS.
 */
final class BootTransports {
    private final BeanFactory beans;
    private final Set<ClientHttpRequestFactory> madeByBoot =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    BootTransports(BeanFactory beans) {
        this.beans = beans;
    }

    ClientHttpRequestFactory under(RestClient.Builder builder) {
        ClientHttpRequestFactory present = SpringFields.factoryOf(builder);
        if (present != null && !madeByBoot.contains(present)) {
            return present;
        }
        return settings().map(this::withoutRedirects).orElseGet(JdkClientHttpRequestFactory::new);
    }

    boolean followsRedirects() {
        return settings()
                .map(settings -> redirects(settings) != dontFollow(settings))
                .orElse(true);
    }

    /** What the properties under spring.http.client, or spring.http.clients, have set. */
    private Optional<Object> settings() {
        return BootClass.find(
                        "org.springframework.boot.http.client.ClientHttpRequestFactorySettings",
                        "org.springframework.boot.http.client.HttpClientSettings")
                .map(type -> beans.getBeanProvider(type).getIfAvailable());
    }

    private ClientHttpRequestFactory withoutRedirects(Object settings) {
        Object factories = beans.getBeanProvider(ClientHttpRequestFactoryBuilder.class)
                .getIfAvailable(ClientHttpRequestFactoryBuilder::detect);
        Enum<?> never = dontFollow(settings);
        Object changed = call(settings.getClass(), settings, "withRedirects", never);
        return (ClientHttpRequestFactory) requireNonNull(
                call(ClientHttpRequestFactoryBuilder.class, factories, "build", requireNonNull(changed)));
    }

    private static @Nullable Object redirects(Object settings) {
        return call(settings.getClass(), settings, "redirects");
    }

    private static Enum<?> dontFollow(Object settings) {
        Class<?> type = ClassUtils.getMethod(settings.getClass(), "redirects").getReturnType();
        return (Enum<?>) requireNonNull(call(type, null, "valueOf", "DONT_FOLLOW"));
    }

    private static @Nullable Object call(Class<?> type, @Nullable Object target, String name, Object... argument) {
        Method method = argument.length == 0
                ? ClassUtils.getMethod(type, name)
                : ClassUtils.getMethod(type, name, argument[0].getClass());
        return ReflectionUtils.invokeMethod(method, target, argument);
    }

    /** Adds the first RestClientCustomizer, which sees each builder as Boot made it. */
    static final class Registrar implements ImportBeanDefinitionRegistrar {
        private final BeanFactory beans;

        Registrar(BeanFactory beans) {
            this.beans = beans;
        }

        @Override
        public void registerBeanDefinitions(AnnotationMetadata unused, BeanDefinitionRegistry registry) {
            BootClass.find(
                            "org.springframework.boot.web.client.RestClientCustomizer",
                            "org.springframework.boot.restclient.RestClientCustomizer")
                    .ifPresent(
                            type -> registry.registerBeanDefinition("sipHashRestClientCustomizer", definition(type)));
        }

        private <T> RootBeanDefinition definition(Class<T> customizer) {
            MethodInterceptor note = call -> {
                if (!call.getMethod().getName().equals("customize")) {
                    return call.proceed();
                }
                ClientHttpRequestFactory factory = SpringFields.factoryOf(requireNonNull(call.getArguments()[0]));
                beans.getBean(BootTransports.class).madeByBoot.add(factory);
                return null;
            };
            ProxyFactory proxy = new ProxyFactory(customizer, note);
            proxy.setTarget(this);
            RootBeanDefinition definition = new RootBeanDefinition(
                    customizer, () -> customizer.cast(proxy.getProxy(customizer.getClassLoader())));
            definition.setAttribute(AbstractBeanDefinition.ORDER_ATTRIBUTE, Ordered.HIGHEST_PRECEDENCE);
            return definition;
        }
    }
}
