/** SipHash kernels. Not API. */
@NullMarked
package dev.siphash.internal.sip;

import org.jspecify.annotations.NullMarked;
