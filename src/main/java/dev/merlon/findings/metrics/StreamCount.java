package dev.merlon.findings.metrics;

import dev.merlon.domain.Severity;

/**
 * How many findings of some streams are alike after an import.
 *
 * @param isGone whether they are fixed or archived, or else closed in all of those streams
 */
public record StreamCount(
        Severity severity,
        Change change,
        boolean isGone,
        boolean isAllowlisted,
        boolean isFalsePositive,
        boolean isVerified,
        long count) {
    /** What the import did to them. An added finding is new to the streams, though perhaps not to the repository. */
    public enum Change {
        ADDED,
        FIXED,
        REOPENED,
        NONE
    }
}
