/** Keys, streaming hashers, funnels and sampling. Start at {@link dev.siphash.HashKey}. */
@NullMarked
package dev.siphash;

import org.jspecify.annotations.NullMarked;
