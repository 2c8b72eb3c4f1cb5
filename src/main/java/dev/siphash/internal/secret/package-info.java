/** Makes, reads and derives secrets. Not API. */
@NullMarked
package dev.siphash.internal.secret;

import org.jspecify.annotations.NullMarked;
