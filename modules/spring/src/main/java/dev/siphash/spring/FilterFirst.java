package dev.siphash.spring;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.siphash.auth.ReplayStore;
import dev.siphash.auth.RequestAuth;
import dev.siphash.http.HttpOptions;
import dev.siphash.http.SignedRequestFilter;
import dev.siphash.spring.SipHashProperties.Store;
import jakarta.servlet.ServletContext;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;

/** Adds the filter before all others, even those of the highest plain order, since any of them may read the body. */
record FilterFirst(@Nullable SignedRequestFilter filter) implements ServletContextInitializer, PriorityOrdered {
    private static final System.Logger LOG = System.getLogger(SipHashAutoConfiguration.class.getName());

    static FilterFirst of(SipHashProperties properties, ListableBeanFactory beans) {
        String service = properties.service();
        if (service == null) {
            // Keys alone are a client's settings. No settings at all may be a profile that was not loaded.
            LOG.log(properties.hasKeys() ? INFO : WARNING, "siphash.service is not set: requests need no signature");
            return new FilterFirst(null);
        }
        HttpOptions options = properties.serverOptions().errorPages(hasErrorController(beans));
        RequestAuth auth = RequestAuth.of(properties.rings(service), store(properties.replayStore(), service, beans));
        return new FilterFirst(new SignedRequestFilter(auth, options));
    }

    private static ReplayStore store(@Nullable Store chosen, String service, ListableBeanFactory beans) {
        ReplayStore own = beans.getBeanProvider(ReplayStore.class).getIfAvailable();
        if (own != null && chosen != null) {
            throw new IllegalStateException("There is both a ReplayStore bean and siphash.replay-store. Remove one");
        }
        if (own != null) {
            return own;
        }
        if (chosen == null) {
            throw new IllegalStateException("siphash.replay-store is not set. Set it to redis, or to memory if this"
                    + " service has only one server: each would accept the same request once");
        }
        if (chosen == Store.MEMORY) {
            return ReplayStore.inMemory();
        }
        if (!ClassUtils.isPresent(SpringRedis.TEMPLATE, FilterFirst.class.getClassLoader())) {
            throw new IllegalStateException(
                    "siphash.replay-store is redis, which needs spring-boot-starter-data-redis");
        }
        return SpringRedis.store(beans, service);
    }

    private static boolean hasErrorController(ListableBeanFactory beans) {
        return BootClass.find(
                        "org.springframework.boot.web.servlet.error.ErrorController",
                        "org.springframework.boot.webmvc.error.ErrorController")
                .filter(type -> beans.getBeanNamesForType(type, true, false).length > 0)
                .isPresent();
    }

    @Override
    public void onStartup(ServletContext context) {
        if (filter != null) {
            filter.addTo(context);
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
