package dev.siphash.collect;

/** How large a table is made. */
final class Sizes {
    static final int MIN_CAPACITY = 12;

    /** Each of a table's arrays then has about 2^30 elements, and none can have 2^31. */
    static final int MAX_CAPACITY = 1 << 29;

    private Sizes() {}

    /** The room for the expected size if that is enough, or else the next of 12, 24, 48 and so on. */
    static int capacityFor(int wanted, int minCapacity, int maxCapacity) {
        if (minCapacity > 0 && wanted <= minCapacity) {
            return minCapacity;
        }
        int third = (Math.max(MIN_CAPACITY, Math.min(wanted, MAX_CAPACITY)) - 1) / 3;
        return Math.min(6 * Integer.highestOneBit(third), maxCapacity);
    }

    static int checkExpectedSize(int expectedSize) {
        if (expectedSize < 0) {
            throw new IllegalArgumentException("The expected size is negative: " + expectedSize);
        }
        return expectedSize;
    }

    static void checkLoadFactor(float loadFactor) {
        if (!(loadFactor > 0)) {
            throw new IllegalArgumentException("The load factor is not positive: " + loadFactor);
        }
    }
}
