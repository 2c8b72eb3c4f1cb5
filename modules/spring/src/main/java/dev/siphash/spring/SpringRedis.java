package dev.siphash.spring;

import static java.util.Objects.requireNonNull;

import dev.siphash.auth.ReplayStore;
import dev.siphash.redis.RedisReplayStore;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** The only class that names Spring Data Redis, which an application need not have. */
final class SpringRedis {
    static final String TEMPLATE = "org.springframework.data.redis.core.StringRedisTemplate";

    private SpringRedis() {}

    static ReplayStore store(BeanFactory beans, String service) {
        StringRedisTemplate redis = new StringRedisTemplate(beans.getBean(RedisConnectionFactory.class));
        return RedisReplayStore.over(
                (script, key, arguments) -> requireNonNull(
                        redis.execute(RedisScript.of(script, String.class), List.of(key), arguments.toArray())),
                "siphash:replay:" + service);
    }
}
