package dev.siphash.redis;

import java.util.Arrays;

/**
 * What the set in Redis can vouch for. Each server sends back the last marker that it saw, so that what the marker knew
 * outlives it. Times are in milliseconds, by the servers' clocks.
 *
 * @param epoch names a stretch of time in which no id was lost
 * @param version grows with each id and each epoch, so a set that has gone back shows a smaller one
 * @param since a time after the epoch began, or 0 until a server has given one
 * @param latest the latest expiry of any id recorded
 * @param forgotten an id that expires at or before this may have been dropped or lost. It guards requests that {@code
 *     since} cannot: those dated ahead of the clock, and those that a faster clock has already found expired
 */
record Marker(long epoch, long version, long since, long latest, long forgotten) {
    static final Marker NONE = new Marker(0, 0, 0, 0, 0);

    static Marker parse(String text) {
        long[] words =
                Arrays.stream(text.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        return new Marker(words[0], words[1], words[2], words[3], words[4]);
    }

    String text() {
        return epoch + " " + version + " " + since + " " + latest + " " + forgotten;
    }
}
