/** The switch to vectors: decides whether this JVM runs a vector loop or its scalar twin. Not API. */
@NullMarked
package dev.siphash.internal.gate;

import org.jspecify.annotations.NullMarked;
