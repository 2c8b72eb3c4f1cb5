/** What every family shares: memory access, buffering and text encoding. Not API. */
@NullMarked
package dev.siphash.internal;

import org.jspecify.annotations.NullMarked;
