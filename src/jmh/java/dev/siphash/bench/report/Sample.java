package dev.siphash.bench.report;

import java.util.Map;

/**
 * One round of one benchmark.
 *
 * @param name the simple class name and the method
 * @param values ns for one operation in each iteration, or bytes for a footprint
 * @param allocated bytes for one operation, or NaN if that was not measured
 */
public record Sample(String name, Map<String, String> params, double[] values, double allocated) {}
