package dev.merlon.parsers.snyk;

import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.AdvisoryCoverage;
import dev.merlon.parsers.packages.Ecosystems;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.ManifestFiles;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.parsers.packages.PackageTarget;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One scan of Snyk Open Source or Snyk Container. Snyk repeats a vulnerability for each path to its package. */
final class SnykPackages {
    private final ReportSink.Results results;
    private final PackageCollector collector;
    private final boolean isImage;
    private final Set<String> manifests = new HashSet<>();
    private String severityThreshold = "";
    private boolean hasDependencies;

    SnykPackages(PackageTarget target, ReportSink.Results results) {
        this.results = results;
        this.collector = new PackageCollector(target, results);
        this.isImage = target.image() != null;
    }

    ReportSink.Results results() {
        return results;
    }

    SnykScans.ProjectResults open(SnykProject project, String manifest) {
        manifests.add(manifest);
        hasDependencies |= project.hasDependencies();
        severityThreshold = Text.firstNonBlank(severityThreshold, project.severityThreshold());
        return (field, cursor) -> {
            if (field.equals("vulnerabilities")) {
                cursor.forEachResult(() -> read(cursor.value(), project, manifest, null));
            } else if (field.equals("filtered")) {
                cursor.forEachField(policy -> cursor.forEachElement(() -> {
                    Json entry = cursor.value();
                    String reason = entry.get("filtered").get("ignored").at(0).text("reason");
                    read(entry, project, manifest, policy.equals("patch") ? "Patched by Snyk" : reason);
                }));
            }
        };
    }

    /** Snyk leaves out a project that it cannot test, so a manifest that is missing does not count as deleted. */
    void finish(boolean hasFailedProjects) {
        Coverage coverage = AdvisoryCoverage.except(AdvisoryCoverage.below(severityThreshold));
        if (!hasDependencies) {
            collector.failed(PackageCollector.NO_PACKAGES);
        } else if (!isImage) {
            coverage.only("manifest", manifests, KnownFinding::path).allowingMovesOf(finding -> !hasFailedProjects);
            collector.covered(coverage, true);
        } else if (!hasFailedProjects) {
            collector.covered(coverage, true);
        }
        collector.finish();
    }

    private void read(Json entry, SnykProject project, String manifest, @Nullable String suppression) {
        if (entry.is("type", "license")) {
            return;
        }
        AdvisoryBuilder advisory = advisory(entry);
        if (suppression != null) {
            advisory.suppressed(suppression);
        }
        // The path starts with the project itself. With --group-issues it is a list of paths.
        Json path = entry.get("from");
        Boolean direct =
                (isImage || !path.at(0).isScalar()) ? null : path.list().size() == 2;
        List<String> imageFiles = List.of(project.file().text());
        collector.add(new FoundPackage(version(entry, project, manifest), manifest, 0, direct, imageFiles), advisory);
    }

    private static PackageVersion version(Json entry, SnykProject project, String manifest) {
        String ecosystem = Ecosystems.typeOf(
                project.packageManager(),
                Ecosystems.typeOf(entry.text("packageManager"), ManifestFiles.ecosystemOf(manifest)));
        String name = Text.firstNonBlank(entry.get("name").at(0).text(), entry.text("packageName"));
        // A distribution's package is written after its source, as in "openssl/libssl3".
        String ownName = Ecosystems.isOperatingSystem(ecosystem) ? FilePath.nameOf(name) : name;
        return PackageNames.of("", ecosystem, ownName, entry.text("version"));
    }

    private static AdvisoryBuilder advisory(Json entry) {
        Json identifiers = entry.get("identifiers");
        Json epss = entry.get("epssDetails");
        AdvisoryBuilder advisory = new AdvisoryBuilder(entry.text("id"))
                .aliases(identifiers.textsOf("CVE", "GHSA"))
                .severity(entry.text("severityWithCritical"))
                .severity(entry.text("severity"))
                .cvss(entry.text("cvssScore"), entry.text("CVSSv3"), "")
                .epss(epss.text("probability"), epss.text("percentile"))
                .cwes(identifiers.get("CWE"))
                .title(entry.text("title"))
                .description(entry.text("description"))
                .references(entry.list("references").stream()
                        .map(reference -> reference.text("url"))
                        .toList());
        entry.textsOf("fixedIn", "nearestFixedInVersion").forEach(advisory::fixedIn);
        return advisory;
    }
}
