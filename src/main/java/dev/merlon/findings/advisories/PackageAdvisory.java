package dev.merlon.findings.advisories;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.Advisory;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.findings.Allowlist;
import dev.merlon.findings.packages.ReportedPackages;
import dev.merlon.findings.packages.UpgradeAdvisor;
import dev.merlon.parsers.packages.PackageNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An advisory of one version of a package as the tools describe it, with its rows.
 *
 * @param rows empty if the reports suppress it
 */
record PackageAdvisory(PackageVersion version, Vulnerability vulnerability, List<AssessedAdvisory> rows) {
    static List<PackageAdvisory> listAll(
            FindingAdvisories finding, ReportedPackages reported, Map<Integer, AssessedAdvisory> assessed) {
        List<PackageAdvisory> all = new ArrayList<>();
        for (VulnerablePackage vulnerable : reported.packages()) {
            PackageVersion version = vulnerable.version();
            String packageKey =
                    finding.kind() == Kind.CONTAINER ? Advisory.normalize(PackageNames.bareName(version)) : "";
            for (Vulnerability vulnerability : vulnerable.vulnerabilities()) {
                List<String> ids = vulnerability.ids().map(Advisory::normalize).toList();
                List<AssessedAdvisory> rows = finding.rows().find(packageKey, ids).stream()
                        .flatMap(number -> Stream.ofNullable(assessed.get(number)))
                        .toList();
                all.add(new PackageAdvisory(version, vulnerability, rows));
            }
        }
        return all;
    }

    boolean isSuppressed() {
        return vulnerability.suppression() != null;
    }

    boolean isAllowlisted() {
        return !rows.isEmpty() && rows.stream().noneMatch(AssessedAdvisory::isOpen);
    }

    /** Returns the allowlist that applies, if all of its rows have one. */
    @Nullable
    Allowlist allowlist() {
        FindingAdvisories.StoredAllowlist stored = isAllowlisted() ? rows.get(0).allowlist() : null;
        return stored == null ? null : stored.allowlist();
    }

    Severity severity() {
        return Severity.ofRank(rows.stream()
                .mapToInt(AssessedAdvisory::severity)
                .max()
                .orElse(vulnerability.severity().rank()));
    }

    @Nullable
    Instant firstSeenAt() {
        return rows.stream()
                .map(row -> row.row().firstSeenAt())
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    List<OpenAdvisory> openRows() {
        return rows.stream()
                .filter(AssessedAdvisory::isOpen)
                .map(row -> new OpenAdvisory(
                        row.row().number(),
                        vulnerability.id(),
                        Severity.ofRank(row.gateRank()),
                        version.name(),
                        fixedVersion()))
                .toList();
    }

    /** Returns the nearest version that fixes it, or empty text if there is none. */
    String fixedVersion() {
        return UpgradeAdvisor.nearestFix(version, vulnerability);
    }
}
