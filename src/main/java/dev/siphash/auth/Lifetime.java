package dev.siphash.auth;

import dev.siphash.auth.RefusedException.Reason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How far a message's date may be from the clock, on either side. Times are milliseconds since 1970. */
final class Lifetime {
    private static final Duration MIN = Duration.ofMillis(1);

    /** Longer than any use, and short enough that no sum with a clock's reading overflows. */
    private static final Duration MAX = Duration.ofDays(365_000);

    final long millis;

    Lifetime(Duration duration, String name) {
        if (duration.compareTo(MIN) < 0 || duration.compareTo(MAX) > 0) {
            throw new IllegalArgumentException(
                    "The " + name + " must be from 1 millisecond to " + MAX.toDays() + " days, but is " + duration);
        }
        millis = duration.toMillis();
    }

    /** Null if the date is near enough. It is the sender's, and may be any number, so it is only compared. */
    @Nullable
    Reason check(long date, long now) {
        if (date < now - millis) {
            return Reason.EXPIRED;
        }
        return date > now + millis ? Reason.NOT_YET_VALID : null;
    }
}
