package dev.siphash.bench;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** All that a report needs to know of a benchmark, so that no suite, table or chart has to list its name. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Label {
    String value();

    /** Tables list their benchmarks in the order of this. */
    int row() default 0;

    /** Reports give its time over the time of each of these: methods of the same class, or {@code Class.method}. */
    String[] versus() default {};
}
