/** Sets and maps that cannot be flooded, for Jackson 2. Start at {@link dev.siphash.jackson2.SipHashModule}. */
@NullMarked
package dev.siphash.jackson2;

import org.jspecify.annotations.NullMarked;
