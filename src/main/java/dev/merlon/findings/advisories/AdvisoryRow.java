package dev.merlon.findings.advisories;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A row of {@code finding_advisory}. The migration describes the columns. */
record AdvisoryRow(
        UUID findingId,
        int number,
        String packageKey,
        List<String> ids,
        Instant firstSeenAt,
        @Nullable Instant extendedDueAt,
        @Nullable String threat,
        @Nullable String reportedThreats,
        @Nullable UUID allowlistId,
        @Nullable Baseline baseline,
        List<String> excludedRefs,
        boolean isSeverityOverridden,
        boolean isPriorityOverridden) {
    /** How bad an advisory was when it was allowlisted. */
    record Baseline(int severity, boolean isExploited) {
        boolean isWorseThan(Baseline earlier) {
            return severity > earlier.severity || (isExploited && !earlier.isExploited);
        }
    }

    /** Returns the row of an advisory that has just appeared. */
    static AdvisoryRow undecided(
            UUID findingId,
            int number,
            String packageKey,
            List<String> ids,
            Instant firstSeenAt,
            boolean isPriorityOverridden) {
        return new AdvisoryRow(
                findingId,
                number,
                packageKey,
                ids,
                firstSeenAt,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                false,
                isPriorityOverridden);
    }

    AdvisoryRow withFirstSeenAt(Instant time) {
        return new AdvisoryRow(
                findingId,
                number,
                packageKey,
                ids,
                time,
                extendedDueAt,
                threat,
                reportedThreats,
                allowlistId,
                baseline,
                excludedRefs,
                isSeverityOverridden,
                isPriorityOverridden);
    }

    AdvisoryRow withIds(List<String> newIds) {
        return with(newIds, threat, reportedThreats, allowlistId, baseline);
    }

    AdvisoryRow withThreats(@Nullable String loaded, @Nullable String reported) {
        return with(ids, loaded, reported, allowlistId, baseline);
    }

    AdvisoryRow withAllowlist(@Nullable UUID newAllowlistId, @Nullable Baseline newBaseline) {
        return with(ids, threat, reportedThreats, newAllowlistId, newBaseline);
    }

    private AdvisoryRow with(
            List<String> ids,
            @Nullable String threat,
            @Nullable String reportedThreats,
            @Nullable UUID allowlistId,
            @Nullable Baseline baseline) {
        return new AdvisoryRow(
                findingId,
                number,
                packageKey,
                ids,
                firstSeenAt,
                extendedDueAt,
                threat,
                reportedThreats,
                allowlistId,
                baseline,
                excludedRefs,
                isSeverityOverridden,
                isPriorityOverridden);
    }
}
