/** Hashes many messages at once, in SipHash lanes. Not API. */
@NullMarked
package dev.siphash.internal.batch;

import org.jspecify.annotations.NullMarked;
