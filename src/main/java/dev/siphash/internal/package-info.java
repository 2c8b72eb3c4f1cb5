/** What every kernel builds on: its contract, memory access, tag output and scratch space. Not API. */
@NullMarked
package dev.siphash.internal;

import org.jspecify.annotations.NullMarked;
