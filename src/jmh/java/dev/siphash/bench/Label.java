package dev.siphash.bench;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A benchmark's name in reports, and the function that it computes. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Label {
    String value();

    /** Benchmarks of one class that give the same name here must return the same tag. This is checked before timing. */
    String computes() default "";
}
