package dev.siphash.bench.run;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.IterationType;

/** A fork's side of a {@link Heat}: it sleeps between its turns, and after its last until all have had theirs. */
public final class Turns implements InternalProfiler {
    /** More than one, since the first lap of a turn finds the caches cold. */
    private static final int LAPS = 5;

    /** A large map takes this long to come back into the last-level cache. */
    private static final int LAPS_OF_LARGE_MAP = 30;

    private final int port;
    private Socket heat;
    private int laps;

    public Turns(String port) {
        this.port = Integer.parseInt(port);
    }

    @Override
    public String getDescription() {
        return "Takes turns with the other contenders";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams lap) {
        String entries = benchmark.getParamsKeys().contains("entries") ? benchmark.getParam("entries") : "0";
        int turn = Integer.parseInt(entries) > 50_000 ? LAPS_OF_LARGE_MAP : LAPS;
        if (lap.getType() == IterationType.MEASUREMENT && laps++ % turn == 0) {
            sayAndWait(Heat.WANTS_TURN);
        }
    }

    @Override
    public List<ScalarResult> afterIteration(BenchmarkParams benchmark, IterationParams lap, IterationResult result) {
        if (lap.getType() == IterationType.MEASUREMENT && laps == lap.getCount()) {
            sayAndWait(Heat.IS_DONE);
        }
        return List.of();
    }

    private void sayAndWait(int word) {
        try {
            if (heat == null) {
                heat = new Socket(InetAddress.getLoopbackAddress(), port);
            }
            heat.getOutputStream().write(word);
            heat.getInputStream().read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
