package dev.siphash.bench.run;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Contenders that are compared, each in a process of its own, taking turns of a few milliseconds. A slow spell of the
 * machine, which can last seconds, then falls on all alike. A process asks for a turn by printing one byte, and gets it
 * by reading one.
 */
final class Heat {
    /** ASCII's "enquiry", which no message of a JVM's holds. */
    static final int WANTS_TURN = 5;

    record Entrant(InputStream says, OutputStream hears) {}

    private Heat() {}

    /** Gives the first turn when all have asked for one, and returns when all have ended. */
    static void run(List<Entrant> entrants) {
        List<Entrant> waiting = new ArrayList<>(entrants);
        waiting.removeIf(entrant -> !wantsTurn(entrant));
        while (!waiting.isEmpty()) {
            Entrant next = waiting.remove(0);
            if (wake(next) && wantsTurn(next)) {
                waiting.add(next);
            }
        }
    }

    /** Passes on whatever else the process prints. */
    private static boolean wantsTurn(Entrant entrant) {
        try {
            int next;
            while ((next = entrant.says().read()) >= 0 && next != WANTS_TURN) {
                System.out.write(next);
            }
            return next == WANTS_TURN;
        } catch (IOException hasEnded) {
            return false;
        }
    }

    private static boolean wake(Entrant entrant) {
        try {
            entrant.hears().write('\n');
            entrant.hears().flush();
            return true;
        } catch (IOException hasEnded) {
            return false;
        }
    }
}
