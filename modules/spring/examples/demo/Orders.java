package demo;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The whole server. Its properties protect it. */
@EnableAutoConfiguration
@RestController
class Orders {
    @Value("${spring.application.name}")
    private String name;

    @PostMapping("/orders")
    String order(@RequestBody String item) {
        return name + " takes an order for " + item;
    }
}
