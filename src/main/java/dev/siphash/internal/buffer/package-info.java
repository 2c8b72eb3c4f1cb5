/** Turns text, numbers and messages that arrive in pieces into input for a kernel. Not API. */
@NullMarked
package dev.siphash.internal.buffer;

import org.jspecify.annotations.NullMarked;
