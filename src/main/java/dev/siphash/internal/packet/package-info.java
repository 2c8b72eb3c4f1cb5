/** What SipTreeHash and HighwayHash share: kernels that take 32 bytes at a time. Not API. */
@NullMarked
package dev.siphash.internal.packet;

import org.jspecify.annotations.NullMarked;
