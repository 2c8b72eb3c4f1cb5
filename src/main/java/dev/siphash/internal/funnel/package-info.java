/**
 * The framing behind {@code Sink}, and the standard funnel. Not API.
 *
 * <p>A {@link ClassValue} keeps its value in the class that it describes, which may outlive this library or die before
 * it. So every such value here is made of JDK objects alone, and no constant here holds a user's class.
 */
@NullMarked
package dev.siphash.internal.funnel;

import org.jspecify.annotations.NullMarked;
