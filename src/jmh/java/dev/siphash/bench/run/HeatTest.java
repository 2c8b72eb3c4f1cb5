package dev.siphash.bench.run;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.siphash.bench.report.Contender;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeatTest {
    private final StringBuilder woken = new StringBuilder();

    private static Contender contender(String name, String... rivals) {
        return new Contender(name, Map.of(), name, "ns", List.of(rivals), false);
    }

    private Heat.Entrant entrant(char name, String says) {
        OutputStream hears = new OutputStream() {
            @Override
            public void write(int word) {
                woken.append(name);
            }
        };
        return new Heat.Entrant(new ByteArrayInputStream(says.getBytes(US_ASCII)), hears, () -> null);
    }

    @Test
    void aContenderRunsWithItsRivalsAndTheirs() {
        Contender a = contender("a");
        Contender alone = contender("alone", "absent");
        Contender b = contender("b", "c");
        Contender c = contender("c", "a");
        assertEquals(List.of(List.of(alone), List.of(a, b, c)), Heat.draw(List.of(a, alone, b, c)));
    }

    @Test
    void entrantsAlternateAndOneThatFailsHoldsUpNobody() {
        Heat heat = new Heat();
        heat.enter(entrant('a', "???."));
        heat.enter(entrant('b', "??."));
        heat.enter(entrant('c', "?"));
        heat.enter(entrant('d', ""));
        heat.run();
        assertEquals("abc" + "ab" + "a" + "abcd", woken.toString());
    }
}
