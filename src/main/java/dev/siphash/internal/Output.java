package dev.siphash.internal;

/**
 * What a kernel does with the tag it computes. A kernel hands over one word at a time and returns the OR of the
 * answers, so a tag of any width is written or checked without an array to hold it.
 */
public enum Output {
    /** Return the first word, and compute no more. */
    FIRST_WORD,
    /** Store the words. */
    WRITE,
    /** Return zero if all the words equal the stored ones. This is the library's only tag comparison. */
    COMPARE;

    /** Stands in for the tag's memory with {@link #FIRST_WORD}. */
    public static final Object NO_TAG = new byte[0];

    /** Takes the eight tag bytes that belong at {@code index} of the {@linkplain Bytes memory} {@code tag}. */
    public long accept(long word, Object tag, int index) {
        if (this == WRITE) {
            Bytes.putLong(tag, index, word);
            return 0;
        }
        return this == COMPARE ? word ^ Bytes.getLong(tag, index) : word;
    }

    /** As {@link #accept}, for four tag bytes. */
    public long acceptInt(int word, Object tag, int index) {
        if (this == WRITE) {
            Bytes.putInt(tag, index, word);
            return 0;
        }
        return Integer.toUnsignedLong(this == COMPARE ? word ^ Bytes.getInt(tag, index) : word);
    }
}
