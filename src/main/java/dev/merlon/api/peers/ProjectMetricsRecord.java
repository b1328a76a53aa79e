package dev.merlon.api.peers;

import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.merlon.domain.Severity;
import dev.merlon.peers.PeerProject;
import dev.merlon.peers.ProjectFindingService.ProjectCounts;
import java.time.Instant;

/** A project's current metrics, as Dependency-Track writes them. In Merlon, every decision on a finding suppresses it. */
record ProjectMetricsRecord(
        int critical,
        int high,
        int medium,
        int low,
        int unassigned,
        int vulnerabilities,
        int vulnerableComponents,
        int components,
        int suppressed,
        int findingsTotal,
        int findingsAudited,
        int findingsUnaudited,
        int inheritedRiskScore,
        int policyViolationsTotal,
        int policyViolationsFail,
        int policyViolationsWarn,
        int policyViolationsInfo,
        int policyViolationsLicenseTotal,
        long firstOccurrence,
        long lastOccurrence) {

    static ProjectMetricsRecord of(PeerProject project, ProjectCounts counts, Instant now) {
        Multiset<Severity> open = counts.bySeverity();
        int violations = counts.violations().size();
        int failures =
                Multisets.filter(counts.violations(), ViolationRecord::fails).size();
        return new ProjectMetricsRecord(
                open.count(Severity.CRITICAL),
                open.count(Severity.HIGH),
                open.count(Severity.MEDIUM),
                open.count(Severity.LOW),
                open.count(Severity.UNKNOWN),
                open.size(),
                counts.vulnerableComponents(),
                project.components(),
                counts.suppressed(),
                open.size(),
                0,
                open.size(),
                open.stream().mapToInt(ProjectMetricsRecord::weightOf).sum(),
                violations,
                failures,
                violations - failures,
                0,
                violations,
                now.toEpochMilli(),
                now.toEpochMilli());
    }

    /** Dependency-Track's default weights, so that a job's threshold for the score keeps its meaning. */
    private static int weightOf(Severity severity) {
        return switch (severity) {
            case CRITICAL -> 10;
            case HIGH, UNKNOWN -> 5;
            case MEDIUM -> 3;
            case LOW, INFORMATIONAL -> 1;
        };
    }
}
