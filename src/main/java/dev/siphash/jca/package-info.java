/** The MACs as a {@code javax.crypto} provider. */
@NullMarked
package dev.siphash.jca;

import org.jspecify.annotations.NullMarked;
