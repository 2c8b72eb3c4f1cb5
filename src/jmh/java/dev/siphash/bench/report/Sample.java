package dev.siphash.bench.report;

/**
 * One round of one contender.
 *
 * @param best the figure for one operation in the best lap
 * @param mean the same over all laps, and so with garbage collections
 * @param allocated bytes for one operation, or NaN if that was not measured
 */
public record Sample(Contender contender, int round, double best, double mean, double allocated) {}
