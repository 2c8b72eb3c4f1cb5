package dev.siphash.internal.funnel;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Currency;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Puts the JDK's values that hold no object of a user's. Each puts exactly what its {@code equals} compares. */
final class JdkValues {
    private JdkValues() {}

    /** Returns false, with nothing put, for any other kind. */
    static boolean put(Kind kind, Object value, Framer out) {
        int marker = kind.marker;
        switch (kind) {
            case BOOLEAN -> out.putBoolean((Boolean) value);
            case DOUBLE -> out.putDouble((Double) value);
            case BYTE, SHORT -> out.markedInt(marker, ((Number) value).intValue());
            case CHAR -> out.markedInt(marker, (Character) value);
            case FLOAT -> out.markedInt(marker, Float.floatToIntBits((Float) value));
            case LOCAL_TIME -> putTime((LocalTime) value, out);
            case LOCAL_DATE_TIME -> putDateTime((LocalDateTime) value, out.mark(marker));
            case OFFSET_TIME -> {
                OffsetTime time = (OffsetTime) value;
                putTime(
                        time.toLocalTime(),
                        out.markedInt(marker, time.getOffset().getTotalSeconds()));
            }
            case OFFSET_DATE_TIME -> {
                OffsetDateTime time = (OffsetDateTime) value;
                putDateTime(
                        time.toLocalDateTime(),
                        out.markedInt(marker, time.getOffset().getTotalSeconds()));
            }
            case ZONED_DATE_TIME -> {
                ZonedDateTime time = (ZonedDateTime) value;
                putDateTime(
                        time.toLocalDateTime(),
                        out.markedInt(marker, time.getOffset().getTotalSeconds()));
                out.putString(time.getZone().getId());
            }
            case INSTANT -> {
                Instant instant = (Instant) value;
                out.markedLong(marker, instant.getEpochSecond()).putInt(instant.getNano());
            }
            case DURATION -> putDuration((Duration) value, out);
            case PERIOD -> {
                Period period = (Period) value;
                out.markedInt(marker, period.getYears()).putInt(period.getMonths());
                out.putInt(period.getDays());
            }
            case YEAR -> out.markedInt(marker, ((Year) value).getValue());
            case YEAR_MONTH -> {
                YearMonth month = (YearMonth) value;
                out.markedInt(marker, month.getYear()).putInt(month.getMonthValue());
            }
            case MONTH_DAY -> {
                MonthDay day = (MonthDay) value;
                out.markedInt(marker, day.getMonthValue()).putInt(day.getDayOfMonth());
            }
            case ZONE -> out.mark(marker).putString(((ZoneId) value).getId());
            case BUFFER -> out.putBytes((ByteBuffer) value);
            case BIG_INTEGER -> {
                byte[] bytes = ((BigInteger) value).toByteArray();
                out.mark(marker).putBytes(bytes);
            }
            case BIG_DECIMAL -> {
                BigDecimal number = (BigDecimal) value;
                out.markedInt(marker, number.scale())
                        .putBytes(number.unscaledValue().toByteArray());
            }
            case ADDRESS -> putAddress((InetAddress) value, out);
            case SOCKET_ADDRESS -> putSocketAddress((InetSocketAddress) value, out);
            case URI -> putUri((URI) value, out.mark(marker));
            case LOCALE -> putLocale((Locale) value, out);
            case CURRENCY -> out.mark(marker).putString(((Currency) value).getCurrencyCode());
            case BIT_SET -> out.mark(marker).putBytes(((BitSet) value).toByteArray());
            default -> {
                return false;
            }
        }
        return true;
    }

    static void putUuid(UUID id, Framer out) {
        out.markedLong(Kind.UUID.marker, id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
    }

    static void putEnum(Enum<?> constant, Framer out) {
        out.markedLong(Kind.ENUM.marker, TypeIds.of(constant.getDeclaringClass()))
                .putString(constant.name());
    }

    static void putDate(LocalDate date, Framer out) {
        long fields = ((long) date.getYear() << 16) | (date.getMonthValue() << 8) | date.getDayOfMonth();
        out.marked(Kind.LOCAL_DATE.marker, fields, 6);
    }

    private static void putTime(LocalTime time, Framer out) {
        out.marked(Kind.LOCAL_TIME.marker, time.toNanoOfDay(), 6); // A day has under 2^47 nanoseconds.
    }

    private static void putDateTime(LocalDateTime dateTime, Framer out) {
        putDate(dateTime.toLocalDate(), out);
        putTime(dateTime.toLocalTime(), out);
    }

    @SuppressWarnings("JavaDurationGetSecondsToToSeconds") // This is the field that goes with getNano.
    private static void putDuration(Duration duration, Framer out) {
        out.markedLong(Kind.DURATION.marker, duration.getSeconds()).putInt(duration.getNano());
    }

    private static void putAddress(InetAddress address, Framer out) {
        out.mark(Kind.ADDRESS.marker).putBytes(address.getAddress());
    }

    private static void putSocketAddress(InetSocketAddress address, Framer out) {
        out.markedInt(Kind.SOCKET_ADDRESS.marker, address.getPort());
        if (address.isUnresolved()) {
            out.putString(foldCase(address.getHostString()));
        } else {
            putAddress(address.getAddress(), out);
        }
    }

    /** Unresolved hosts compare with equalsIgnoreCase, which is this and not String.toLowerCase. */
    private static CharSequence foldCase(String host) {
        StringBuilder folded = new StringBuilder(host.length());
        host.codePoints().forEach(c -> folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(c))));
        return folded;
    }

    private static void putUri(URI uri, Framer out) {
        String scheme = uri.getScheme();
        putUriPart(scheme == null ? null : scheme.toLowerCase(Locale.ROOT), out);
        putUriPart(uri.getRawFragment(), out);
        out.putBoolean(uri.isOpaque());
        if (uri.isOpaque()) {
            putUriPart(uri.getRawSchemeSpecificPart(), out);
            return;
        }
        putUriPart(uri.getRawPath(), out);
        putUriPart(uri.getRawQuery(), out);
        String host = uri.getHost();
        if (host == null) {
            putUriPart(uri.getRawAuthority(), out);
        } else {
            out.putInt(uri.getPort());
            out.putString(host.toLowerCase(Locale.ROOT));
            putUriPart(uri.getRawUserInfo(), out);
        }
    }

    /** Ignores the case of the two digits of each percent escape. */
    private static void putUriPart(@Nullable String part, Framer out) {
        if (part == null) {
            out.mark(Kind.NULL);
        } else if (part.indexOf('%') < 0) {
            out.putString(part);
        } else {
            StringBuilder folded = new StringBuilder(part);
            for (int i = part.indexOf('%'); i >= 0; i = part.indexOf('%', i + 3)) {
                for (int digit = i + 1; digit < Math.min(i + 3, part.length()); digit++) {
                    folded.setCharAt(digit, Character.toLowerCase(part.charAt(digit)));
                }
            }
            out.putString(folded);
        }
    }

    /** Neither toString nor toLanguageTag will do: each gives some unequal locales the same text. */
    private static void putLocale(Locale locale, Framer out) {
        out.markedInt(Kind.LOCALE.marker, locale.getExtensionKeys().size());
        out.putString(locale.getLanguage());
        out.putString(locale.getScript());
        out.putString(locale.getCountry());
        out.putString(locale.getVariant());
        for (char key : locale.getExtensionKeys().stream().sorted().toList()) {
            out.putString(key + locale.getExtension(key));
        }
    }
}
