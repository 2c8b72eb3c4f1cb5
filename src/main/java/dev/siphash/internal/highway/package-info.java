/** The HighwayHash kernel. Not API. */
@NullMarked
package dev.siphash.internal.highway;

import org.jspecify.annotations.NullMarked;
