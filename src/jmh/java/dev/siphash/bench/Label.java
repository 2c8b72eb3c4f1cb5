package dev.siphash.bench;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A benchmark's name in reports, the function that it computes, and what it is compared with. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Label {
    String value();

    /** Benchmarks of one class that give the same name here must return the same tag. This is checked before timing. */
    String computes() default "";

    /** Reports give its time over the time of each of these: methods of the same class, or {@code Class.method}. */
    String[] versus() default {};
}
