/** The HalfSipHash kernel. Not API. */
@NullMarked
package dev.siphash.internal.halfsip;

import org.jspecify.annotations.NullMarked;
