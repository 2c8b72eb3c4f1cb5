package dev.siphash.jca;

import dev.siphash.HashKey;
import dev.siphash.HighwayHashKey;
import dev.siphash.SipHashKey;
import java.util.List;
import java.util.function.Function;

/** One of the provider's MACs. Lengths are in bytes. */
record MacAlgorithm(
        String name, List<String> aliases, int secretLength, int tagLength, Function<byte[], HashKey> keyOf) {

    static List<MacAlgorithm> all() {
        return List.of(
                sipHash("SIPHASH-2-4", 2, 4, 64, "SIPHASH"),
                sipHash("SIPHASH-4-8", 4, 8, 64),
                sipHash("SIPHASH128-2-4", 2, 4, 128, "SIPHASH128"),
                sipHash("SIPHASH128-4-8", 4, 8, 128),
                highwayHash(64),
                highwayHash(128),
                highwayHash(256));
    }

    private static MacAlgorithm sipHash(String name, int c, int d, int bits, String... aliases) {
        return new MacAlgorithm(
                name,
                List.of(aliases),
                16,
                bits / 8,
                secret -> SipHashKey.of(secret).withRounds(c, d).withTagBits(bits));
    }

    private static MacAlgorithm highwayHash(int bits) {
        return new MacAlgorithm(
                "HIGHWAYHASH-" + bits,
                List.of(),
                32,
                bits / 8,
                secret -> HighwayHashKey.of(secret).withTagBits(bits));
    }
}
