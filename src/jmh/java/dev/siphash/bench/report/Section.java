package dev.siphash.bench.report;

import java.util.List;

/**
 * What is run and published as one: some JMH command lines, and the tables of their figures.
 *
 * @param name marks its place in the manual, and runs it
 */
public record Section(String name, List<String> commands, List<Table> tables) {}
