package dev.siphash.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.siphash.testing.Keys;
import dev.siphash.testing.KnownAnswers;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Runs the conformance suite on each function. */
class ConformanceTest {
    // spotless:off
    @Nested class Sip12 extends HashKeyConformance { Sip12() { super("SipHash-1-2"); } }
    @Nested class Sip13 extends HashKeyConformance { Sip13() { super("SipHash-1-3"); } }
    @Nested class Sip24 extends HashKeyConformance { Sip24() { super("SipHash-2-4"); } }
    @Nested class Sip48 extends HashKeyConformance { Sip48() { super("SipHash-4-8"); } }
    @Nested class SipWide13 extends HashKeyConformance { SipWide13() { super("SipHash128-1-3"); } }
    @Nested class SipWide24 extends HashKeyConformance { SipWide24() { super("SipHash128-2-4"); } }
    @Nested class SipWide35 extends HashKeyConformance { SipWide35() { super("SipHash128-3-5"); } }
    @Nested class SipWide48 extends HashKeyConformance { SipWide48() { super("SipHash128-4-8"); } }
    @Nested class HalfSip13 extends HashKeyConformance { HalfSip13() { super("HalfSipHash-1-3"); } }
    @Nested class HalfSip24 extends HashKeyConformance { HalfSip24() { super("HalfSipHash-2-4"); } }
    @Nested class HalfSipWide13 extends HashKeyConformance { HalfSipWide13() { super("HalfSipHash64-1-3"); } }
    @Nested class HalfSipWide24 extends HashKeyConformance { HalfSipWide24() { super("HalfSipHash64-2-4"); } }
    @Nested class SipTree13 extends HashKeyConformance { SipTree13() { super("SipTreeHash-1-3"); } }
    @Nested class SipTree24 extends HashKeyConformance { SipTree24() { super("SipTreeHash-2-4"); } }
    @Nested class Highway64 extends HashKeyConformance { Highway64() { super("HighwayHash-64"); } }
    @Nested class Highway128 extends HashKeyConformance { Highway128() { super("HighwayHash-128"); } }
    @Nested class Highway256 extends HashKeyConformance { Highway256() { super("HighwayHash-256"); } }
    // spotless:on

    @Test
    void everyKnownAnswerHoldsEvenWithoutALineAbove() {
        for (var row : KnownAnswers.ALL) {
            assertArrayEquals(row.tag(), Keys.of(row.algorithm(), row.secret()).tag(row.message()), row.source());
        }
    }
}
