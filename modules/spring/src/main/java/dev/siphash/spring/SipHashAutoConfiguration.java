package dev.siphash.spring;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Protects a servlet application that has {@code siphash.service}, and provides {@link SipHashClients}. */
@AutoConfiguration
public final class SipHashAutoConfiguration {
    SipHashAutoConfiguration() {}

    /**
     * Bound here, not by Boot, to refuse a misspelt name. Boot's report of one would print its value, which may be the
     * keys.
     */
    @Bean
    @Lazy(false)
    Settings sipHashSettings(Environment environment) {
        BindHandler strict = new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
        try {
            SipHashProperties properties = Binder.get(environment)
                    .bindOrCreate(SipHashProperties.PREFIX, Bindable.of(SipHashProperties.class), strict);
            properties.check();
            return new Settings(properties);
        } catch (BindException e) {
            if (e.getCause() instanceof UnboundConfigurationPropertiesException unknown) {
                throw new IllegalStateException("These are not properties of siphash: "
                        + unknown.getUnboundProperties().stream()
                                .map(property -> property.getName().toString())
                                .toList());
            }
            throw e;
        }
    }

    /** Holds the properties, since Boot would bind them again if they were a bean themselves. */
    record Settings(SipHashProperties properties) {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.client.RestClient")
    @Import(BootTransports.Registrar.class)
    static class Client {
        @Bean
        BootTransports sipHashTransports(ConfigurableListableBeanFactory beans) {
            return new BootTransports(beans);
        }

        @Bean
        SipHashClients sipHashClients(Settings settings, BootTransports transports) {
            return new SipHashClients(settings.properties(), transports);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class ServletServer {
        @Bean
        FilterFirst sipHashFilter(Settings settings, ConfigurableListableBeanFactory beans) {
            return FilterFirst.of(settings.properties(), beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @Lazy(false)
    static class ReactiveServer {
        ReactiveServer(Settings settings) {
            if (settings.properties().service() != null) {
                throw new IllegalStateException("siphash.service cannot protect a reactive server (Spring WebFlux)."
                        + " Use a servlet server (Spring MVC), or remove it to make only signed calls");
            }
        }
    }
}
