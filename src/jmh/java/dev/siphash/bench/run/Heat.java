package dev.siphash.bench.run;

import dev.siphash.bench.report.Contender;
import dev.siphash.bench.report.Sample;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Contenders that are compared, each in a process of its own, taking turns of a few milliseconds. A slow spell of the
 * machine, which can last seconds, then falls on all alike. A process asks for a turn with one byte, and gets it with
 * another.
 */
final class Heat {
    static final int WANTS_TURN = '?';
    static final int IS_DONE = '.';

    /** A contender's process. Its result may be asked for once the heat has run. */
    record Entrant(InputStream says, OutputStream hears, Callable<Sample> result) {}

    private final List<Entrant> entered = new ArrayList<>();
    private final List<Entrant> waiting = new ArrayList<>();

    /** Groups contenders, so that each is with all its rivals. */
    static List<List<Contender>> draw(Collection<Contender> contenders) {
        List<List<Contender>> heats = new ArrayList<>();
        for (Contender contender : contenders) {
            List<List<Contender>> joined = heats.stream()
                    .filter(heat -> heat.stream().anyMatch(other -> areRivals(contender, other)))
                    .toList();
            heats.removeAll(joined);
            List<Contender> heat = new ArrayList<>();
            joined.forEach(heat::addAll);
            heat.add(contender);
            heats.add(heat);
        }
        return heats;
    }

    private static boolean areRivals(Contender one, Contender other) {
        return one.rivals().contains(other.id()) || other.rivals().contains(one.id());
    }

    /** Returns when it has warmed up, or has ended. */
    void enter(Entrant entrant) {
        entered.add(entrant);
        if (wantsTurn(entrant)) {
            waiting.add(entrant);
        }
    }

    void run() {
        while (!waiting.isEmpty()) {
            Entrant next = waiting.remove(0);
            wake(next);
            if (wantsTurn(next)) {
                waiting.add(next);
            }
        }
        entered.forEach(Heat::wake);
    }

    private static boolean wantsTurn(Entrant entrant) {
        try {
            return entrant.says().read() == WANTS_TURN;
        } catch (IOException hasEnded) {
            return false;
        }
    }

    private static void wake(Entrant entrant) {
        try {
            entrant.hears().write('\n');
            entrant.hears().flush();
        } catch (IOException hasEnded) {
            // Its result says why.
        }
    }
}
