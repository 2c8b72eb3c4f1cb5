package dev.siphash.internal.funnel;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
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
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class QuickKeysTest {
    private enum Light {
        GREEN {}
    }

    private record Empty() {}

    private record Flat(int i, double d, String text, Long boxed, Light light, LocalDate day, ZoneId zone) {}

    private record Nested(Flat first, Flat second, Empty third) {}

    private record Chain(int value, Chain next) {}

    private record Ping(Pong pong) {}

    private record Pong(Ping ping) {}

    private record Holder<T>(T value) {}

    private record Numeric(Number value, int after) {}

    private record Bytes(byte[] value) {}

    private record OwnHash(int value) {
        @Override
        public final boolean equals(Object other) {
            return other instanceof OwnHash;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    private record Outer(OwnHash inner) {}

    /** Any other entry may call itself equal to this. */
    private record Pair(String getKey, String getValue) implements Map.Entry<String, String> {
        @Override
        public String setValue(String value) {
            throw new UnsupportedOperationException();
        }
    }

    // spotless:off
    @Test
    void valuesWithATrustedHashCodeAreQuick() {
        for (Class<?> type : List.of(
                String.class, Long.class, Integer.class, Short.class, Byte.class, Character.class, Boolean.class,
                Float.class, Double.class, UUID.class, Light.class, Light.GREEN.getClass(), DayOfWeek.class,
                Duration.class, Instant.class, LocalDate.class, LocalDateTime.class, LocalTime.class, MonthDay.class,
                OffsetDateTime.class, OffsetTime.class, Period.class, Year.class, YearMonth.class, ZoneOffset.class,
                ZoneId.of("Europe/Paris").getClass(), ZonedDateTime.class, Empty.class, Flat.class, Nested.class)) {
            assertTrue(QuickKeys.isQuick(type), type.getName());
        }
    }

    @Test
    void nothingElseIs() {
        for (Class<?> type : List.of(
                Object.class, int[].class, BigInteger.class, URI.class, Locale.class, Currency.class, BitSet.class,
                ByteBuffer.allocate(0).getClass(), Optional.class, ArrayList.class, Record.class, Chain.class,
                Ping.class, Pong.class, Holder.class, Numeric.class, Bytes.class, OwnHash.class, Outer.class,
                Pair.class)) {
            assertFalse(QuickKeys.isQuick(type), type.getName());
        }
    }
    // spotless:on
}
