/** The SipTreeHash kernel. Not API. */
@NullMarked
package dev.siphash.internal.tree;

import org.jspecify.annotations.NullMarked;
