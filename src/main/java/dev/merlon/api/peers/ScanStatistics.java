package dev.merlon.api.peers;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.merlon.domain.Severity;
import dev.merlon.findings.metrics.StreamCount;
import dev.merlon.findings.metrics.StreamCount.Change;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** The counts of a test's findings that DefectDojo answers an upload with: by severity, and then by status. */
record ScanStatistics(
        Map<String, StatusCounts> before,
        Map<String, Map<String, StatusCounts>> delta,
        Map<String, StatusCounts> after) {

    private static final String ALL = "total";

    /** Merlon merges duplicates, and has no status for "out of scope". */
    record StatusCounts(
            long active,
            long verified,
            long duplicate,
            @JsonProperty("false_p") long falsePositive,
            @JsonProperty("out_of_scope") long outOfScope,
            @JsonProperty("is_mitigated") long mitigated,
            @JsonProperty("risk_accepted") long riskAccepted,
            long total) {}

    /** @param areVerified whether the upload says that all of its findings are verified */
    static ScanStatistics of(List<StreamCount> counts, boolean areVerified) {
        Function<Change, Map<String, StatusCounts>> changed = change -> bySeverity(
                counts.stream()
                        .filter(count -> count.change() == change && (change != Change.NONE || !count.isGone()))
                        .toList(),
                areVerified);
        return new ScanStatistics(
                bySeverity(
                        counts.stream()
                                .filter(count -> count.change() != Change.ADDED)
                                .map(ScanStatistics::undo)
                                .toList(),
                        areVerified),
                ImmutableMap.of(
                        "created", changed.apply(Change.ADDED),
                        "closed", changed.apply(Change.FIXED),
                        "reactivated", changed.apply(Change.REOPENED),
                        "untouched", changed.apply(Change.NONE)),
                bySeverity(counts, areVerified));
    }

    private static StreamCount undo(StreamCount after) {
        boolean wasGone = after.change() == Change.NONE ? after.isGone() : after.change() == Change.REOPENED;
        return new StreamCount(
                after.severity(),
                Change.NONE,
                wasGone,
                after.isAllowlisted(),
                after.isFalsePositive(),
                after.isVerified(),
                after.count());
    }

    private static Map<String, StatusCounts> bySeverity(List<StreamCount> counts, boolean areVerified) {
        return Maps.toMap(List.of("info", "low", "medium", "high", "critical", ALL), name -> {
            List<StreamCount> rated = counts.stream()
                    .filter(count -> name.equals(ALL) || name.equals(nameOf(count.severity())))
                    .toList();
            return new StatusCounts(
                    sum(rated, count -> !count.isGone() && !count.isAllowlisted()),
                    sum(rated, count -> areVerified || count.isVerified()),
                    0,
                    sum(rated, StreamCount::isFalsePositive),
                    0,
                    sum(rated, StreamCount::isGone),
                    sum(rated, count -> count.isAllowlisted() && !count.isFalsePositive()),
                    sum(rated, count -> true));
        });
    }

    private static long sum(List<StreamCount> counts, Predicate<StreamCount> test) {
        return counts.stream().filter(test).mapToLong(StreamCount::count).sum();
    }

    /** An unrated finding counts as medium, as it does in a gate. */
    private static String nameOf(Severity severity) {
        return switch (severity) {
            case INFORMATIONAL -> "info";
            case UNKNOWN -> "medium";
            default -> severity.name().toLowerCase(Locale.ROOT);
        };
    }
}
