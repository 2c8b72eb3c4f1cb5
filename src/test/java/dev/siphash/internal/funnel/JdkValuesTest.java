package dev.siphash.internal.funnel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.siphash.Funnel;
import dev.siphash.testing.Keys;
import java.net.URI;
import java.net.URISyntaxException;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Draws values from few choices, so that many pairs are equal and many others differ in one part. */
class JdkValuesTest {
    private final Random random = new Random(1);

    @SafeVarargs
    private <T> T any(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static void assertSameBytesExactlyWhenEqual(int count, Supplier<Object> source) {
        Object[] values = Stream.generate(source).limit(count).toArray();
        long[] hashes = Stream.of(values)
                .mapToLong(value -> Keys.PAPER.hash(value, Funnel.standard()))
                .toArray();
        int equalPairs = 0;
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < i; j++) {
                boolean equal = values[i].equals(values[j]);
                if (equal != (hashes[i] == hashes[j])) {
                    throw new AssertionError(values[i] + (equal ? " equals " : " is not ") + values[j]);
                }
                equalPairs += equal ? 1 : 0;
            }
        }
        assertTrue(equalPairs > 20 && equalPairs < count * count / 8, "equal pairs: " + equalPairs);
    }

    private LocalDate date() {
        return LocalDate.of(any(Year.MIN_VALUE, -1, 2024, 2024 + (1 << 24)), any(1, 10), any(1, 27));
    }

    private LocalTime time() {
        return any(LocalTime.MIN, LocalTime.MAX, LocalTime.ofNanoOfDay(1), LocalTime.ofNanoOfDay(1L << 46));
    }

    private ZoneOffset offset() {
        return ZoneOffset.ofTotalSeconds(any(0, -1, 3600));
    }

    private ZoneId zone() {
        return ZoneId.of(any("Z", "UTC", "GMT", "+01:00", "+01", "UTC+01:00", "Europe/Paris"));
    }

    /** Paris has 02:30 twice on this day. */
    private ZonedDateTime zoned() {
        ZonedDateTime time =
                LocalDateTime.of(2024, 10, any(26, 27), any(1, 2), 30).atZone(zone());
        return any(time, time.withLaterOffsetAtOverlap());
    }

    @Test
    void timeValues() {
        List<Supplier<Object>> types = List.of(
                this::date,
                this::time,
                this::offset,
                this::zone,
                this::zoned,
                () -> LocalDateTime.of(date(), time()),
                () -> OffsetTime.of(time(), offset()),
                () -> OffsetDateTime.of(date(), time(), offset()),
                () -> Instant.ofEpochSecond(any(0L, -1L, 1L << 40), any(0, 1)),
                () -> Duration.ofSeconds(any(0L, -1L, 1L << 40), any(0, 1)),
                () -> Period.of(any(0, 1), any(0, 1, 12), any(0, -1)),
                () -> Year.of(any(0, 1, -1)),
                () -> YearMonth.of(any(1, 2), any(1, 2)),
                () -> MonthDay.of(any(1, 2), any(1, 2)));
        assertSameBytesExactlyWhenEqual(
                2500, () -> types.get(random.nextInt(types.size())).get());
    }

    @Test
    void uris() {
        assertSameBytesExactlyWhenEqual(
                1000,
                () -> uri(any("", "s:", "S:", "t:")
                        + any(
                                "",
                                "//",
                                "//h",
                                "//H",
                                "//h:",
                                "//h:1",
                                "//h:01",
                                "//h:2",
                                "//@h",
                                "//u%aB@h",
                                "//u%Ab@H",
                                "//U%ab@h",
                                "//a_b",
                                "//A_b",
                                "//a_%cd",
                                "//a_%CD",
                                "//[::a%En0]",
                                "//[::A%eN0]")
                        + any("", "/")));
        assertSameBytesExactlyWhenEqual(
                2500,
                () -> uri(any("s:", "S:", "s:/", "")
                        + any(
                                "", "a", "A", "%61", "%aFa", "%Afa", "%afA", "%aa%bb", "%AA%BB", "\u00e9", "\u00c9",
                                "a/../a")
                        + any("", "?", "?q", "?Q", "?%eF", "?%Ef")
                        + any("", "#", "#f", "#F", "#%cD", "#%Cd")));
    }

    /** The hashes are release 1.2's. */
    @ParameterizedTest
    @CsvSource({
        "mailto:a@b#c, b564bf9fa6a95041",
        "https://u@Host:8/p%2F?q#f, 68a3b508d02cd01f",
        "s://a_b/c, 85cd866ba70c45dd"
    })
    void aUriKeepsItsHash(URI uri, String hash) {
        assertEquals(Long.parseUnsignedLong(hash, 16), Keys.PAPER.hash(uri, Funnel.standard()));
    }

    private static Object uri(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            return text;
        }
    }

    @Test
    void locales() {
        assertSameBytesExactlyWhenEqual(
                1500,
                () -> any(
                        new Locale(
                                any("", "en", "EN", "en_US", "iw", "he", "ja", "no"),
                                any("", "us", "JP", "NO"),
                                any("", "JP", "jp", "NY", "#Latn")),
                        Locale.forLanguageTag(any("en", "ja", "nn", "und")
                                + any("", "-Latn")
                                + any("", "-JP", "-NO")
                                + any(
                                        "",
                                        "-u-ca-japanese",
                                        "-a-bb",
                                        "-b-bb",
                                        "-a-bb-b-cc",
                                        "-b-cc-a-bb",
                                        "-a-cc",
                                        "-x-lvariant-JP"))));
    }

    @Test
    void currenciesAndBitSets() {
        assertSameBytesExactlyWhenEqual(200, () -> {
            BitSet bits = new BitSet(any(0, 500));
            bits.set(any(0, 7, 8, 64, 300));
            bits.flip(any(0, 300));
            return any(bits, Currency.getInstance(any("EUR", "USD", "XFO", "XFU")), "EUR");
        });
    }

    @Test
    void setsAndMapsNestedFreely() {
        assertSameBytesExactlyWhenEqual(1500, () -> container(any(0, 1, 2)));
    }

    private Object container(int depth) {
        Set<Object> set = any(new HashSet<>(), new LinkedHashSet<>());
        Map<Object, Object> map = any(new HashMap<>(), new LinkedHashMap<>());
        List<Object> list = new ArrayList<>();
        for (int i = random.nextInt(4); i > 0; i--) {
            Object element = depth == 0 ? any(null, 0, 0L, "") : container(depth - 1);
            set.add(element);
            list.add(element);
            map.put(element, any(null, 0));
        }
        return any(set, map, map.entrySet(), list);
    }
}
