package dev.siphash.spring;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hc.core5.http.io.EofSensorInputStream;
import org.springframework.util.ClassUtils;

/** Stops reading a refused reply. Closing the reply itself would first read it to its end, which may never come. */
final class Streams {
    private static final boolean HAS_APACHE =
            ClassUtils.isPresent("org.apache.hc.core5.http.io.EofSensorInputStream", Streams.class.getClassLoader());

    private Streams() {}

    static void abandon(InputStream body) {
        try {
            // Apache's stream reads to the end even when it is closed.
            if (HAS_APACHE && body instanceof EofSensorInputStream apache) {
                apache.abort();
            } else {
                body.close();
            }
        } catch (IOException expected) {
            // Cutting a reply short is an error to some clients, and the refusal says more.
        }
    }
}
