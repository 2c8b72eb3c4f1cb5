package dev.siphash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.hash.Hashing;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class FunnelBuilderTest {
    private static class Money {
        final long cents;
        final Object unit;

        Money(long cents, Object unit) {
            this.cents = cents;
            this.unit = unit;
        }
    }

    private static final class Tip extends Money {
        Tip(long cents) {
            super(cents, null);
        }
    }

    private record Bill(Money total, String name) {
        static final String NOT_A_COMPONENT = "a static field";
    }

    private static final Funnel<Object> MONEY = Funnel.builder()
            .addFields(Money.class, money -> money.cents, money -> money.unit)
            .build();

    private static Funnel<Object> putting(int number) {
        return (value, sink) -> sink.putInt(number);
    }

    private static String start(Class<?> type) {
        byte[] id = Hashing.sipHash24(0, 0)
                .hashString(type.getName(), StandardCharsets.UTF_8)
                .asBytes();
        return "03" + HexFormat.of().formatHex(id);
    }

    private static void assertBytes(String hex, Object value, Funnel<Object> funnel) {
        assertEquals(Model.paperHash(Keys.hex(hex + "09")), Keys.PAPER.hash(value, funnel), hex);
    }

    @Test
    void anAddedClassAndItsSubclassesAreTakenAtAnyDepth() {
        String tip = "1f" + start(Money.class) + "03 0500000000000000 10 09";
        assertBytes(tip, new Money(5, null), MONEY);
        assertBytes(tip, new Tip(5), MONEY);
        assertBytes("1f" + start(Money.class) + "03 0100000000000000" + tip + "09", new Money(1, new Tip(5)), MONEY);
        assertBytes("1e" + start(Bill.class) + tip + "0561ff 09", new Bill(new Tip(5), "a"), MONEY);
        assertBytes(
                "35 0561ff 34 1c 1b" + tip + "09 09 09 09",
                Map.of("a", Set.of(List.of(Optional.of(new Tip(5))))),
                MONEY);
    }

    @Test
    void anyNumberOfFieldsArePutInOrder() {
        List<Function<Money, Object>> fields = List.of(m -> 1, m -> 2, m -> 3, m -> 4, m -> 5);
        String ints = "0201000000" + "0202000000" + "0203000000" + "0204000000" + "0205000000";
        for (int count = 1; count <= fields.size(); count++) {
            @SuppressWarnings("unchecked")
            Function<Money, Object>[] first = fields.subList(0, count).toArray(Function[]::new);
            assertBytes(
                    "1f" + start(Money.class) + ints.substring(0, 10 * count) + "09",
                    new Tip(0),
                    Funnel.builder().addFields(Money.class, first).build());
        }
    }

    @Test
    void otherValuesAreAsInTheStandardFunnel() {
        for (Object value : Arrays.asList(null, "a", 1L, 1, new Bill(null, "a"), Set.of(1, 2))) {
            assertEquals(Keys.PAPER.hash(value, Funnel.standard()), Keys.PAPER.hash(value, MONEY));
        }
        assertThrows(IllegalArgumentException.class, () -> Keys.PAPER.hash(new Money(1, new Object()), MONEY));
        assertThrows(IllegalArgumentException.class, () -> Keys.PAPER.hash(new Tip(1), Funnel.standard()));
    }

    @Test
    void anAddedClassComesBeforeTheStandardFunnel() {
        Funnel<Object> upper = Funnel.builder()
                .add(String.class, (text, sink) -> sink.putString(text.toUpperCase(Locale.ROOT)))
                .build();
        assertBytes(
                "1e" + start(Bill.class) + "10 1f" + start(String.class) + "0541ff 09 09", new Bill(null, "a"), upper);
        for (Object value : List.of(7L, new Bill(null, ""))) {
            Funnel<Object> funnel =
                    Funnel.builder().add(value.getClass(), putting(1)).build();
            assertBytes("1f" + start(value.getClass()) + "0201000000 09", value, funnel);
        }
    }

    @Test
    void soItDoesInAField() {
        for (Object unit : List.of("a", 7L)) {
            Funnel<Object> funnel = Funnel.builder()
                    .addFields(Money.class, money -> money.unit)
                    .add(unit.getClass(), putting(1))
                    .build();
            String field = "1f" + start(unit.getClass()) + "0201000000 09";
            assertBytes("1f" + start(Money.class) + field + "09", new Money(0, unit), funnel);
        }
    }

    @Test
    void aSubclassComesBeforeItsSuperclassAndOtherwiseTheFirstAdded() {
        String tip = "1f" + start(Tip.class) + "0202000000 09";
        assertBytes(
                tip,
                new Tip(0),
                Funnel.builder()
                        .add(Money.class, putting(1))
                        .add(Tip.class, putting(2))
                        .build());
        assertBytes(
                tip,
                new Tip(0),
                Funnel.builder()
                        .add(Tip.class, putting(2))
                        .add(Money.class, putting(1))
                        .build());
        assertBytes(
                "1f" + start(Comparable.class) + "0201000000 09",
                "a",
                Funnel.builder()
                        .add(Comparable.class, putting(1))
                        .add(CharSequence.class, putting(2))
                        .build());
    }

    @Test
    @SuppressWarnings("unchecked")
    void aBuiltFunnelDoesNotChangeAfterwards() {
        Function<Money, Object>[] fields = new Function[] {money -> 1};
        Funnel.Builder builder = Funnel.builder().addFields(Money.class, fields);
        Funnel<Object> funnel = builder.build();
        fields[0] = money -> 2;
        builder.add(Tip.class, putting(3));
        assertBytes("1f" + start(Money.class) + "0201000000 09", new Tip(0), funnel);
    }

    @Test
    void aFieldThatIsAnArrayGoesByItsContents() {
        Funnel<Object> funnel = Funnel.builder()
                .addFields(AtomicReference.class, AtomicReference::get)
                .build();
        Map.of(
                        "36 42 06 02000000 0102 09",
                        new byte[] {1, 2},
                        "36 49 0201000000 0202000000 09",
                        new int[] {1, 2},
                        "36 4c 0561ff 10 36 5a 0101 09 09",
                        new Object[] {"a", null, new boolean[] {true}})
                .forEach((hex, array) -> assertBytes(
                        "1f" + start(AtomicReference.class) + hex + "09", new AtomicReference<>(array), funnel));
        Object[] cycle = new Object[1];
        cycle[0] = cycle;
        assertThrows(IllegalArgumentException.class, () -> Keys.PAPER.hash(new AtomicReference<>(cycle), funnel));
    }

    @Test
    void aFunnelThatWasAddedForAnArrayComesFirst() {
        Funnel<Object> funnel = Funnel.builder()
                .addFields(AtomicReference.class, AtomicReference::get)
                .add(byte[].class, putting(1))
                .build();
        String array = "1f" + start(byte[].class) + "0201000000 09";
        assertBytes("1f" + start(AtomicReference.class) + array + "09", new AtomicReference<>(new byte[3]), funnel);
    }

    @Test
    void aCycleThroughAnAddedClassIsRefused() {
        List<Object> list = new ArrayList<>();
        list.add(new Money(1, list));
        Funnel<Object> endless =
                Funnel.builder().addFields(Tip.class, tip -> tip, tip -> tip).build();
        for (Runnable call :
                List.<Runnable>of(() -> Keys.PAPER.hash(list, MONEY), () -> Keys.PAPER.hash(new Tip(1), endless))) {
            assertTrue(assertThrows(IllegalArgumentException.class, call::run)
                    .getMessage()
                    .contains("itself"));
        }
    }

    @Test
    void aSetMetAgainUnderAnotherFunnelIsNoCycle() {
        Set<Object> tips = Set.of(new Tip(5));
        Funnel<Object> withSiblings = Funnel.builder()
                .add(Tip.class, (tip, sink) -> MONEY.funnel(tips, sink))
                .build();
        String inner = "34 1f" + start(Money.class) + "03 0500000000000000 10 09 09";
        assertBytes("34 1f" + start(Tip.class) + inner + "09 09", tips, withSiblings);
    }

    @Test
    void aBadArgumentAddsNothing() {
        Funnel.Builder builder = Funnel.builder().add(Money.class, putting(1));
        assertThrows(IllegalArgumentException.class, () -> builder.add(Money.class, putting(2)));
        assertThrows(IllegalArgumentException.class, () -> builder.add(int.class, putting(2)));
        assertThrows(IllegalArgumentException.class, () -> builder.addFields(Tip.class));
        assertThrows(NullPointerException.class, () -> builder.add(null, putting(2)));
        assertThrows(NullPointerException.class, () -> builder.add(Tip.class, null));
        assertThrows(NullPointerException.class, () -> builder.addFields(Tip.class, tip -> 1, null));
        assertBytes("1f" + start(Money.class) + "0201000000 09", new Tip(0), builder.build());
    }
}
