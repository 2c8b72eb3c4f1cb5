package dev.siphash;

import static java.util.Objects.requireNonNull;

/**
 * Assigns ids to samples and buckets, for A/B tests and trace sampling. Samplers are immutable and safe to share.
 *
 * <pre>{@code
 * Sampler checkout = Sampler.of(SipHashKey.random(), "new-checkout");
 * boolean enrolled = checkout.sample("user:42", 0.05);
 * int arm = checkout.bucket("user:42", 2);
 * }</pre>
 *
 * <p>The same secret, experiment and id give the same answer on every machine and in every release. Without the secret
 * nobody can predict an answer, or choose an id to get one. Experiments are independent of each other, and within one,
 * {@code sample} is independent of {@code bucket}. The number 42 and the text "42" are unrelated ids.
 */
public final class Sampler {
    private static final String LABEL = "dev.siphash.Sampler";

    private final SipHashKey sampleNumber;
    private final SipHashKey sampleText;
    private final SipHashKey bucketNumber;
    private final SipHashKey bucketText;

    private Sampler(SipHashKey root, String experiment) {
        sampleNumber = derive(root, 0, experiment);
        sampleText = derive(root, 1, experiment);
        bucketNumber = derive(root, 2, experiment);
        bucketText = derive(root, 3, experiment);
    }

    /**
     * {@return the sampler for one experiment}
     *
     * @param key gives the secret; its rounds and tag width make no difference
     * @param experiment any name, compared exactly
     */
    public static Sampler of(SipHashKey key, String experiment) {
        return new Sampler(key.withRounds(2, 4).withTagBits(128), requireNonNull(experiment, "experiment"));
    }

    /**
     * {@return whether an id is in the sample} Raising the rate only adds members.
     *
     * @param id the id
     * @param rate the share of ids to take, from 0 for none to 1 for all
     * @throws IllegalArgumentException if the rate is out of range or NaN
     */
    public boolean sample(long id, double rate) {
        return isBelow(sampleNumber.hashLong(id), rate);
    }

    /**
     * {@return whether an id is in the sample} Raising the rate only adds members.
     *
     * @param id the id, compared exactly
     * @param rate the share of ids to take, from 0 for none to 1 for all
     * @throws IllegalArgumentException if the rate is out of range or NaN
     */
    public boolean sample(CharSequence id, double rate) {
        return isBelow(sampleText.hashUtf8(id), rate);
    }

    /**
     * {@return an id's bucket, from 0 to {@code buckets - 1}} All are equally likely. Changing their number moves ids.
     *
     * @param id the id
     * @param buckets how many buckets there are
     * @throws IllegalArgumentException if there is less than one
     */
    public int bucket(long id, int buckets) {
        return reduce(bucketNumber.hashLong(id), buckets, bucketNumber);
    }

    /**
     * {@return an id's bucket, from 0 to {@code buckets - 1}} All are equally likely. Changing their number moves ids.
     *
     * @param id the id, compared exactly
     * @param buckets how many buckets there are
     * @throws IllegalArgumentException if there is less than one
     */
    public int bucket(CharSequence id, int buckets) {
        return reduce(bucketText.hashUtf8(id), buckets, bucketText);
    }

    private static SipHashKey derive(SipHashKey root, int purpose, String experiment) {
        return SipHashKey.of(root.newHasher()
                .updateUtf8(LABEL)
                .updateByte((byte) purpose)
                .updateUtf8(experiment)
                .tag());
    }

    static boolean isBelow(long hash, double rate) {
        if (!(rate >= 0 && rate <= 1)) {
            throw new IllegalArgumentException("The rate must be from 0 to 1, but is " + rate);
        }
        return (double) (hash >>> 11) * 0x1p-53 < rate;
    }

    /** Lemire's method: the high word of hash times n, drawing again for the 2^64 mod n hashes that would bias it. */
    static int reduce(long hash, int buckets, SipHashKey redraw) {
        if (buckets < 1) {
            throw new IllegalArgumentException("There must be at least one bucket, but there are " + buckets);
        }
        long n = buckets;
        long draw = hash;
        // The first test only spares the division.
        while ((draw * n) >>> 31 == 0 && draw * n < Long.remainderUnsigned(-n, n)) {
            draw = redraw.hashLong(draw);
        }
        return (int) (Math.multiplyHigh(draw, n) + ((draw >> 63) & n));
    }
}
