/** Sets and maps that cannot be flooded, for Jackson 3. Start at {@link dev.siphash.jackson3.SipHashModule}. */
@NullMarked
package dev.siphash.jackson3;

import org.jspecify.annotations.NullMarked;
