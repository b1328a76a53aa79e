package dev.merlon.advisories.matching;

import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.versions.AffectedVersions;
import dev.merlon.findings.FindingStatus;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One flaw, merged from the records that describe it, and where a tenant has it.
 *
 * @param id its CVE id if it has one
 */
public record AdvisoryReport(
        String id,
        List<String> aliases,

        @Schema(description = "The advisories that this one passes on, such as the CVEs that an update fixes")
        List<String> upstream,

        @Schema(description = "The advisories that pass this one on. Their packages and findings are included")
        List<String> downstream,

        String summary,
        String details,
        Severity severity,
        Vulnerability.@Nullable Cvss cvss,
        List<String> cwes,
        List<String> references,
        @Nullable Double epss,
        @Nullable Boolean isExploited,
        @Nullable Instant publishedAt,

        @Schema(description = "Absent if no record is loaded, and only scanners have reported it") @Nullable
        Instant modifiedAt,

        @Schema(description = "Present once all of its records are withdrawn") @Nullable
        Instant withdrawnAt,

        List<PackageRanges> packages,

        @Schema(description = "Those whose default branch has an affected dependency")
        List<AffectedRepo> repositories,

        List<AffectedImage> images) {

    /** The versions of a package that one record calls affected. */
    @Schema(name = "AdvisoryPackage")
    public record PackageRanges(
            String ecosystem,
            String name,
            String recordId,
            List<AffectedVersions.Interval> ranges,

            @Schema(description = "Affected versions outside the ranges")
            List<String> versions) {}

    @Schema(name = "AffectedRepository")
    public record AffectedRepo(UUID id, String name, List<AffectedUse> packages) {}

    public record AffectedImage(
            String name,
            String tag,
            String digest,
            @Nullable UUID repositoryId,
            @Nullable String repository,
            List<AffectedUse> packages) {}

    /** An affected package version in use. Text is empty where it is unknown. */
    public record AffectedUse(
            String name,
            String version,
            String manifest,
            String fixedVersion,
            UUID findingId,

            @Schema(description = "The status of this advisory in the finding")
            FindingStatus status) {}
}
