package dev.siphash;

import dev.siphash.internal.gate.VectorGate;
import dev.siphash.internal.highway.HighwayKernel;
import dev.siphash.internal.tree.SipTreeKernel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Tells whether the JDK's Vector API is in use. It speeds up {@link HighwayHashKey} and {@link SipTreeHashKey}, and
 * never changes a result. {@link SipHashKey#hashLongs} and {@code hashAll} get their vector instructions without it.
 *
 * <p>To allow it, start the JVM with {@code --add-modules jdk.incubator.vector}. To forbid vector code of both kinds,
 * add {@code -Ddev.siphash.vector=false}. Each function starts on scalar code. After it has hashed 64 MiB (2 GiB on a
 * single processor), a short-lived daemon thread warms its vector code up, and switches to it only if it gives the same
 * answers faster. Each verdict is logged to the {@link System.Logger} named {@code dev.siphash}, at debug level.
 */
public final class Simd {
    private Simd() {}

    /**
     * {@return which path is in use and why, for a log} The text starts with {@code vector} if any function uses
     * vectors, and with {@code scalar} if none does. The rest is for people, and may change.
     *
     * <p>To be able to answer, the first call does any warm-up that is still to come, which takes about a second, or
     * ten or more for each function that turns out no faster. A server can call it at start-up to have vectors from its
     * first message.
     */
    public static String status() {
        Map<String, List<String>> functionsByVerdict = new LinkedHashMap<>();
        for (VectorGate<?> gate : List.of(
                HighwayKernel.HIGHWAY_64.gate(), SipTreeKernel.TREE_2_4.gate(), SipTreeKernel.TREE_1_3.gate())) {
            functionsByVerdict
                    .computeIfAbsent(gate.settle(), verdict -> new ArrayList<>())
                    .add(gate.name());
        }
        StringJoiner status = new StringJoiner("; ");
        List<String> vectorised = functionsByVerdict.remove(VectorGate.OPEN);
        if (vectorised != null) {
            status.add("vector for " + String.join(", ", vectorised) + ": it gave the same answers faster");
        }
        functionsByVerdict.forEach(
                (reason, functions) -> status.add("scalar for " + String.join(", ", functions) + ": " + reason));
        return status.toString();
    }
}
