package dev.merlon.findings.advisories;

import dev.merlon.findings.advisories.AdvisoryRow.Baseline;
import dev.merlon.findings.advisories.FindingAdvisories.StoredAllowlist;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An advisory on one branch or pull request, with the decisions that apply to it there.
 *
 * @param severity the rank of the override that covers it, or else of its reported severity
 */
record AssessedAdvisory(
        AdvisoryRow row,
        AdvisoryOnRef reported,
        int severity,
        boolean isPriorityOverridden,
        @Nullable StoredAllowlist allowlist) {
    /** Returns the ref's advisories by number. */
    static Map<Integer, AssessedAdvisory> allOn(RefReports ref, FindingAdvisories finding, Threats threats) {
        Map<Integer, AssessedAdvisory> assessed = new LinkedHashMap<>();
        AdvisoryOnRef.match(ref, finding.rows(), threats)
                .forEach((number, advisory) -> assessed.put(number, of(finding, ref.ref(), advisory)));
        return assessed;
    }

    private static AssessedAdvisory of(FindingAdvisories finding, String ref, AdvisoryOnRef reported) {
        AdvisoryRow row = finding.rows().get(reported.number());
        Integer override = row.isSeverityOverridden() ? finding.severityOverride() : null;
        if (override != null && hasReached(reported, finding.severityOverrideValidBelow())) {
            override = Math.max(override, AdvisoryOnRef.orMedium(reported.severity()));
        }
        Baseline baseline = row.baseline();
        boolean isCovered = baseline != null
                && !reported.toBaseline().isWorseThan(baseline)
                && !row.excludedRefs().contains(ref);
        return new AssessedAdvisory(
                row,
                reported,
                override == null ? reported.severity() : override,
                row.isPriorityOverridden() && !hasReached(reported, finding.priorityOverrideValidBelow()),
                isCovered ? finding.allowlists().get(row.allowlistId()) : null);
    }

    /** Whether it is now so severe that whoever made an override would need approval for it. */
    private static boolean hasReached(AdvisoryOnRef reported, @Nullable Integer limit) {
        return limit != null && AdvisoryOnRef.orMedium(reported.severity()) >= limit;
    }

    boolean isOpen() {
        return allowlist == null;
    }

    RiskRating toRating() {
        return RiskRating.of(
                row.number(),
                reported.mainIds().get(0),
                reported.severity(),
                severity,
                Threats.isExploited(reported.threat()));
    }

    /** Returns the severity at which it fails a gate, or 0 if it fails none. */
    int gateRank() {
        return isOpen() ? AdvisoryOnRef.orMedium(severity) : 0;
    }
}
