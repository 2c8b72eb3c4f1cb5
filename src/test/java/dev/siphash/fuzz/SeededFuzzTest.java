package dev.siphash.fuzz;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.siphash.testing.Keys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Runs each fuzz target on seeded random input, as part of every build. */
class SeededFuzzTest {
    private static void run(ThrowingConsumer<byte[]> target, int tries, int length) {
        for (int seed = 0; seed < tries; seed++) {
            byte[] input = Keys.random(length, seed);
            assertDoesNotThrow(() -> target.accept(input), "seed " + seed);
        }
    }

    @Test
    void hexSecretsFollowTheirGrammar() {
        run(HexFuzzer::fuzzerTestOneInput, 10_000, 40);
    }

    @Test
    void ringTextFollowsItsGrammar() {
        run(RingFuzzer::fuzzerTestOneInput, 3000, 40);
    }

    @Test
    void aChannelTakesOnlyWhatItsPeerSent() {
        run(ChannelFuzzer::fuzzerTestOneInput, 200, 400);
    }

    @Test
    void aServerTakesEachTimelyRequestOnce() {
        run(RequestFuzzer::fuzzerTestOneInput, 600, 1000);
    }

    @Test
    void aTokenOpensOnlyAsItWasIssued() {
        run(TokenFuzzer::fuzzerTestOneInput, 3000, 150);
    }

    @Test
    void textIsEncodedAsTheModelDoes() {
        run(TextFuzzer::fuzzerTestOneInput, 3000, 60);
    }

    @Test
    void framingFollowsItsSpecification() {
        run(FramingFuzzer::fuzzerTestOneInput, 2000, 300);
    }

    @Test
    void hashersOnlyConcatenate() {
        run(HasherFuzzer::fuzzerTestOneInput, 600, 400);
    }

    @Test
    void theMapActsLikeLinkedHashMap() {
        run(MapFuzzer::fuzzerTestOneInput, 200, 6000);
    }
}
