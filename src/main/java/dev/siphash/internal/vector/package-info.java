/**
 * The inner loops on {@code jdk.incubator.vector}. Not API. Only {@link dev.siphash.internal.gate.VectorGate} loads
 * them, by name, so that nothing else needs the module.
 *
 * <p>Each loop is in one method with no helpers, as a vector that crosses a call is boxed. That method is too long for
 * C2 to inline, as JDK 17 may box the vectors of an inlined one too. Each reads only {@code byte[]} and {@code long[]},
 * by the methods that JDK 17 and 25 have in common.
 */
@NullMarked
package dev.siphash.internal.vector;

import org.jspecify.annotations.NullMarked;
