/** Maps and sets that stay fast whatever keys an attacker chooses. Start at {@link dev.siphash.collect.SipHashMap}. */
@NullMarked
package dev.siphash.collect;

import org.jspecify.annotations.NullMarked;
