package dev.merlon.api.peers;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.merlon.domain.FindingId;
import dev.merlon.domain.Ids;
import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.Vulnerability.AdvisoryDetails;
import dev.merlon.findings.Allowlist;
import dev.merlon.infra.web.WireText;
import dev.merlon.peers.PeerProject;
import dev.merlon.peers.ProjectFinding;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A finding as Dependency-Track writes it. Times are milliseconds since 1970.
 *
 * @param matrix the UUIDs of the project, the component and the vulnerability, which together identify it
 * @param findingId Merlon's finding, which has all of the package's advisories
 */
record ProjectFindingRecord(
        ComponentRecord component,
        VulnerabilityRecord vulnerability,
        AnalysisRecord analysis,
        AttributionRecord attribution,
        String matrix,
        FindingId findingId) {

    /** An advisory's source by the start of its id. Any other id is taken for one of OSV's. */
    private static final Map<String, String> SOURCES = Map.of("CVE", "NVD", "GHSA", "GITHUB", "SNYK", "SNYK");

    private static final Map<String, String> ALIAS_FIELDS =
            Map.of("NVD", "cveId", "GITHUB", "ghsaId", "SNYK", "snykId", "OSV", "osvId");

    record ComponentRecord(
            UUID uuid,
            @Nullable String group,
            String name,
            String version,
            @Nullable String purl,
            UUID project) {
        static ComponentRecord of(PackageVersion version, PeerProject project) {
            String name = version.name();
            int groupEnd = switch (version.ecosystem()) {
                case "maven" -> name.indexOf(':');
                case "npm", "composer" -> name.indexOf('/');
                default -> -1;
            };
            return new ComponentRecord(
                    Ids.fromName(project.id() + " " + version.packageKey() + " " + version.version()),
                    groupEnd < 0 ? null : name.substring(0, groupEnd),
                    name.substring(groupEnd + 1),
                    version.version(),
                    WireText.nullIfEmpty(version.purl()),
                    project.id());
        }
    }

    record VulnerabilityRecord(
            UUID uuid,
            String source,
            String vulnId,
            List<Map<String, String>> aliases,
            @Nullable String title,
            @Nullable String description,
            @Nullable String recommendation,
            String severity,
            int severityRank,
            @Nullable Double cvssV2BaseScore,
            @Nullable Double cvssV3BaseScore,
            @Nullable Double cvssV4Score,
            List<CweRecord> cwes) {}

    record CweRecord(int cweId) {}

    record AnalysisRecord(@Nullable String state, boolean isSuppressed) {}

    record AttributionRecord(@Nullable Long attributedOn) {}

    static ProjectFindingRecord of(ProjectFinding finding, PeerProject project, @Nullable AdvisoryDetails details) {
        ComponentRecord component = ComponentRecord.of(finding.advisory().version(), project);
        VulnerabilityRecord vulnerability = vulnerabilityOf(finding, details);
        Instant firstSeen = finding.advisory().firstSeenAt();
        return new ProjectFindingRecord(
                component,
                vulnerability,
                new AnalysisRecord(stateOf(finding.allowlist()), finding.isSuppressed()),
                new AttributionRecord(firstSeen == null ? null : firstSeen.toEpochMilli()),
                project.id() + ":" + component.uuid() + ":" + vulnerability.uuid(),
                finding.finding().id());
    }

    static String sourceOf(String advisoryId) {
        return SOURCES.getOrDefault(StringUtils.substringBefore(advisoryId, '-'), "OSV");
    }

    private static VulnerabilityRecord vulnerabilityOf(ProjectFinding finding, @Nullable AdvisoryDetails details) {
        Vulnerability advisory = finding.advisory().vulnerability();
        Map<String, String> ids = new TreeMap<>();
        advisory.ids().forEach(id -> ids.putIfAbsent(requireNonNull(ALIAS_FIELDS.get(sourceOf(id))), id));
        Severity severity = finding.severity();
        return new VulnerabilityRecord(
                Ids.fromName(advisory.id()),
                sourceOf(advisory.id()),
                advisory.id(),
                ids.size() > 1 ? List.of(ids) : List.of(),
                details == null ? null : WireText.nullIfEmpty(details.title()),
                details == null ? null : WireText.nullIfEmpty(details.description()),
                advisory.fixedVersions().isEmpty() ? null : "Fixed in " + String.join(", ", advisory.fixedVersions()),
                severity == Severity.UNKNOWN ? "UNASSIGNED" : severity.name(),
                Severity.CRITICAL.rank() - severity.rank(),
                scoreOf(details, "2"),
                scoreOf(details, "3"),
                scoreOf(details, "4"),
                advisory.cwes().stream()
                        .flatMap(cwe -> Stream.ofNullable(Ints.tryParse(StringUtils.substringAfter(cwe, '-'))))
                        .map(CweRecord::new)
                        .toList());
    }

    private static @Nullable Double scoreOf(@Nullable AdvisoryDetails details, String majorVersion) {
        Vulnerability.Cvss cvss = details == null ? null : details.cvss();
        return cvss != null && cvss.version().startsWith(majorVersion) ? cvss.score() : null;
    }

    private static @Nullable String stateOf(@Nullable Allowlist allowlist) {
        if (allowlist == null) {
            return null;
        }
        if (allowlist.justification() != null) {
            return "NOT_AFFECTED";
        }
        return switch (allowlist.type()) {
            case USER_FALSE_POSITIVE, AI -> "FALSE_POSITIVE";
            case USER_ASSUME_RISK -> "EXPLOITABLE";
            case USER_FIXED -> "RESOLVED";
            case USER_OTHER -> "NOT_SET";
        };
    }
}
