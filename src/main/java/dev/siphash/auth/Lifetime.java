package dev.siphash.auth;

import dev.siphash.auth.RefusedException.Reason;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How far a message's date may be from the clock, on either side. Times are milliseconds since 1970. */
final class Lifetime {
    private static final Duration MIN = Duration.ofMillis(1);

    /** Longer than any use, and short enough that no sum with a clock's reading overflows. */
    private static final Duration MAX = Duration.ofDays(365_000);

    /** 146 million years: so far from 1970 that it stands for ever, yet the difference of two times fits a long. */
    private static final long END_OF_TIME = Long.MAX_VALUE / 2;

    final long millis;

    Lifetime(Duration duration, String name) {
        if (duration.compareTo(MIN) < 0 || duration.compareTo(MAX) > 0) {
            throw new IllegalArgumentException(
                    "The " + name + " must be from 1 millisecond to " + MAX.toDays() + " days, but is " + duration);
        }
        millis = duration.toMillis();
    }

    /** As {@link Instant#toEpochMilli}, but for any instant, even {@link Instant#MAX}. */
    static long millisOf(Instant time) {
        long seconds = time.getEpochSecond();
        return Math.abs(seconds) < END_OF_TIME / 1000 ? time.toEpochMilli() : Long.signum(seconds) * END_OF_TIME;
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
