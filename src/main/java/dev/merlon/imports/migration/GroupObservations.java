package dev.merlon.imports.migration;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.merlon.domain.Evidence;
import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.packages.Advisory;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.Observation;
import dev.merlon.findings.migration.MigratedRecord;
import dev.merlon.findings.packages.PackageMerger;
import dev.merlon.infra.StoredJson;
import dev.merlon.parsers.packages.AdvisoryObservations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Combines the peer's findings of one group into the observation of one finding. */
final class GroupObservations {
    private GroupObservations() {}

    /** Returns what all of the group's findings say, whether they are open or fixed. */
    static Observation of(List<IncomingFinding> group) {
        return of(group, null, List.of());
    }

    /**
     * Returns what a migrated stream is to report. A peer's findings may arrive in several imports, so a package's
     * advisories are added to those of its stored report.
     *
     * @param storedEvidence null unless the stream already has a report of this package or image
     * @param open the stream's open records of the finding, the new ones included. If there are any, only their
     *     advisories are reported.
     */
    static Observation of(List<IncomingFinding> group, @Nullable String storedEvidence, List<MigratedRecord> open) {
        IncomingFinding first = group.stream()
                .max(Comparator.comparing((IncomingFinding each) -> each.fixedAt() == null)
                        .thenComparing(IncomingFinding::firstSeenAt))
                .orElseThrow();
        Observation observation = first.observation();
        if (observation.details() instanceof PackageDetails details) {
            List<VulnerablePackage> packages = merge(group, storedEvidence, details.image() != null);
            List<VulnerablePackage> stillOpen = onlyOpen(packages, open);
            observation = AdvisoryObservations.of(
                    observation.location().path(), details.image(), stillOpen.isEmpty() ? packages : stillOpen);
        }
        // A secret's value identifies it exactly. Anything else must be matched by LooseMatcher, and by nothing else.
        return observation.secret() != null && observation.secret().value() != null
                ? observation
                : observation.withIdentity(FindingIdentity.of("migrated\n" + first.groupKey(), ""));
    }

    private static List<VulnerablePackage> merge(
            List<IncomingFinding> group, @Nullable String storedEvidence, boolean isImage) {
        List<Evidence> evidence = new ArrayList<>();
        group.forEach(each -> evidence.add(each.observation().evidence()));
        if (storedEvidence != null) {
            evidence.add(new Evidence("", StoredJson.readMap(storedEvidence)));
        }
        List<List<VulnerablePackage>> reports = PackageMerger.fromEvidence(evidence);
        return isImage ? PackageMerger.mergeImage(reports) : List.of(PackageMerger.mergeDependency(reports));
    }

    private static List<VulnerablePackage> onlyOpen(List<VulnerablePackage> packages, List<MigratedRecord> open) {
        boolean isSingle = packages.size() == 1;
        SetMultimap<String, String> openIds = HashMultimap.create();
        open.forEach(record -> openIds.putAll(
                isSingle ? "" : record.packageName() + " " + record.packageVersion(), record.advisoryIds()));
        return packages.stream()
                .map(each -> {
                    Set<String> ids = openIds.get(
                            isSingle
                                    ? ""
                                    : IncomingFinding.packageNameOf(each) + " "
                                            + each.version().version());
                    List<Vulnerability> left = each.vulnerabilities().stream()
                            .filter(flaw -> flaw.ids().map(Advisory::normalize).anyMatch(ids::contains))
                            .toList();
                    return new VulnerablePackage(each.version(), each.direct(), left);
                })
                .filter(each -> !each.vulnerabilities().isEmpty())
                .toList();
    }
}
