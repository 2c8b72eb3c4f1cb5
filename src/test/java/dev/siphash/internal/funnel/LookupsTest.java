package dev.siphash.internal.funnel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.siphash.Funnel;
import dev.siphash.testing.Keys;
import dev.siphash.testing.Model;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LookupsTest {
    private record Loose(int value) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Loose;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    private static final Funnel<Object> BUILT =
            Funnel.builder().addFields(Date.class, Date::getTime).build();

    @Test
    void aTwinIsMadeOnceAndAgreesOnEverySupportedValue() {
        assertSame(Lookups.lenient(BUILT), Lookups.lenient(BUILT));
        for (Object value : Arrays.asList(null, "a", Map.of(1, Set.of(new Date(3))))) {
            assertEquals(Keys.PAPER.hash(value, BUILT), Keys.PAPER.hash(value, Lookups.lenient(BUILT)));
        }
    }

    @Test
    void aTwinMarksWhatIsUnsupportedAndCarriesOn() {
        for (Funnel<Object> funnel : List.of(Funnel.standard(), BUILT)) {
            for (Object value : List.of(new Object(), new int[0], new Loose(1), Path.of("a"))) {
                assertEquals(
                        Model.paperHash(Keys.hex("1c 34 7f 09 0101 09 09")),
                        Keys.PAPER.hash(List.of(Set.of(value), true), Lookups.lenient(funnel)));
            }
        }
    }

    @Test
    void aTwinStillRefusesACycle() {
        List<Object> list = new ArrayList<>();
        list.addAll(List.of(new Object(), list, list));
        assertThrows(UnsupportedValueException.class, () -> Keys.PAPER.hash(list, Lookups.lenient(BUILT)));
    }

    @Test
    void anyOtherFunnelIsItsOwnTwin() {
        Funnel<Object> own = (value, sink) -> sink.putInt(1);
        assertSame(own, Lookups.lenient(own));
    }
}
