package dev.merlon.imports.closing;

import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.HashedNames;
import dev.merlon.domain.scan.ScannedFiles;
import dev.merlon.findings.migration.MigratedStreamRepository.MigratedStream;
import dev.merlon.findings.reports.AbsenceVerdict;
import dev.merlon.findings.reports.MissingFinding;
import dev.merlon.findings.reports.MissingReportRepository;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.findings.streams.ScanRound;
import dev.merlon.findings.streams.ScanStream;
import dev.merlon.findings.streams.ScanStreamRepository;
import dev.merlon.imports.staging.PackageListing;
import dev.merlon.imports.streams.FileHistory;
import dev.merlon.imports.streams.StreamPairing;
import dev.merlon.imports.streams.StreamStateRepository;
import dev.merlon.imports.streams.TargetStream;
import dev.merlon.parsers.packages.PackageNames;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.util.Lazy;
import org.springframework.stereotype.Service;

/**
 * Applies {@link ClosingRules} to the findings of a migrated stream that a real scan lacks. A peer does not say what its
 * scans covered, so a finding is judged only by a scan that is known to continue them.
 */
@Service
public class MigratedFindingCloser {
    private final MissingReportRepository reports;
    private final ScanStreamRepository streams;
    private final StreamStateRepository states;

    MigratedFindingCloser(MissingReportRepository reports, ScanStreamRepository streams, StreamStateRepository states) {
        this.reports = reports;
        this.streams = streams;
        this.states = states;
    }

    /** Starts closing. The predicate says whether Merlon has matched a listed package to its own advisories. */
    public Run start(TargetStream target, Predicate<PackageVersion> isChecked) {
        return new Run(target, isChecked);
    }

    /** Closes for one scan. */
    public final class Run {
        private final TargetStream target;
        private final Predicate<PackageVersion> isChecked;
        private final String folder;
        private final HashedNames listedVersions = new HashedNames();
        private final Set<String> listedEcosystems = new HashSet<>();
        private final Lazy<HashedNames> filesOfRealStream = Lazy.of(this::findFilesOfRealStream);

        private Run(TargetStream target, Predicate<PackageVersion> isChecked) {
            this.target = target;
            this.isChecked = isChecked;
            this.folder = target.paths().withRoot("");
            PackageListing listing = target.scan().packages();
            if (listing != null) {
                listing.packages().map(ListedPackage::version).forEach(version -> {
                    listedVersions.add(bare(version));
                    listedEcosystems.add(version.ecosystem());
                });
            }
        }

        /**
         * Returns the findings that it changed.
         *
         * @param isContinued whether the scan's stream has taken over some of the migrated stream's findings
         */
        public FindingIdSet close(MigratedStream migrated, boolean isContinued, FindingIdSet missing) {
            FindingIdSet changed = new FindingIdSet();
            String category = target.context().request().category();
            boolean isSameSubject = migrated.subjectId().equals(target.subjectId());
            boolean isSameJob = migrated.category().equals(category) && (isSameSubject || migrated.isAnyTool());
            // A scan that is not named as one of several stands for all of its tool's scans of its folder.
            boolean isPlainScan = isSameSubject && category.isEmpty();
            boolean isOtherSubject = !isSameSubject
                    && !migrated.subjectId().equals(target.context().repositoryId());
            if (target.isLate()
                    || target.pairing().role() == StreamPairing.Role.AMBIGUOUS
                    || isOtherSubject
                    || !(isSameJob || isContinued || isPlainScan)) {
                return changed;
            }
            ScanStream stream = streams.getReferenceById(migrated.id());
            ClosingRules rules = new ClosingRules(
                    target, coverage -> coverage.unnamedTarget() == null, compareFiles(stream, missing));
            Map<AbsenceVerdict, FindingIdSet> byVerdict = new EnumMap<>(AbsenceVerdict.class);
            reports.forEach(stream, missing, stored -> {
                MissingFinding finding = asScanned(stored);
                boolean isInFolder = isSameJob || isContinued || stored.path().startsWith(folder);
                boolean isOfThisTool = !migrated.isAnyTool()
                        || isSameJob
                        || (finding.kind().hasPackages() ? listsEcosystemOf(finding) : isContinued);
                if (isInFolder && isOfThisTool && target.scan().kinds().contains(finding.kind())) {
                    byVerdict
                            .computeIfAbsent(decide(finding, rules), absent -> new FindingIdSet())
                            .add(finding.id());
                }
            });
            byVerdict.forEach((verdict, findings) -> changed.addAll(apply(verdict, stream, findings)));
            return changed;
        }

        private FindingIdSet apply(AbsenceVerdict verdict, ScanStream stream, FindingIdSet findings) {
            ScanRound round = target.context().round();
            if (verdict.closes()) {
                return reports.close(stream, findings, verdict, round);
            }
            return verdict == AbsenceVerdict.NO_LONGER_SCANNED
                    ? reports.archive(stream, findings, round)
                    : reports.markUnconfirmed(stream, findings, round, target.reasonIncomplete() == null);
        }

        /** A peer often drops a package's ecosystem, so whether it is still listed is judged by its bare name. */
        private AbsenceVerdict decide(MissingFinding finding, ClosingRules rules) {
            List<PackageVersion> listed = packagesOf(finding)
                    .filter(each -> listedVersions.contains(bare(each)))
                    .toList();
            if (listed.isEmpty()) {
                return rules.decide(finding, false, false);
            }
            boolean wasChecked = target.scan().coverage().parts().stream().anyMatch(Coverage::checksAdvisories)
                    || listed.stream().allMatch(isChecked);
            boolean isCovered = wasChecked && rules.coversManifest(finding.path());
            return rules.limit(isCovered ? AbsenceVerdict.NO_LONGER_REPORTED : AbsenceVerdict.NOT_COVERED, finding);
        }

        /** The files of a peer's scans are not known. Its findings' files and those of the real stream stand in for them. */
        private @Nullable FileComparison compareFiles(ScanStream stream, FindingIdSet missing) {
            ScannedFiles scanned = target.scan().coverage().files();
            if (scanned == null) {
                return null;
            }
            HashedNames known = new HashedNames();
            known.addAll(filesOfRealStream.get());
            reports.forEach(
                    stream, missing, finding -> known.add(asScanned(finding).path()));
            String lastFullFolder = target.previous() == null
                    ? null
                    : target.run().state().files().folder();
            return new FileComparison(scanned, known, new FileHistory(lastFullFolder, null, false), "");
        }

        /** As in any stream that has no list of files yet, a first scan knows only the files that have findings. */
        private HashedNames findFilesOfRealStream() {
            if (target.previous() != null) {
                return states.findKnownFiles(target.id()).orElseGet(HashedNames::new);
            }
            return HashedNames.ofHashes(target.scan().results().stream()
                    .mapToLong(result -> result.report().keys().file()));
        }

        /** Returns the finding as this scan would have reported it: in its folder, and as a part of its image. */
        private MissingFinding asScanned(MissingFinding finding) {
            boolean isInImage =
                    finding.kind() == Kind.DEPENDENCY && target.scan().kinds().contains(Kind.CONTAINER);
            String path = finding.path().isEmpty() || finding.path().startsWith(folder)
                    ? finding.path()
                    : folder + finding.path();
            return new MissingFinding(
                    finding.id(),
                    isInImage ? Kind.CONTAINER : finding.kind(),
                    finding.ruleId(),
                    isInImage ? "" : target.paths().toReportedPath(path),
                    finding.detailsJson(),
                    finding.location(),
                    finding.isLeak(),
                    finding.lastSeen(),
                    finding.missedAt());
        }

        private boolean listsEcosystemOf(MissingFinding finding) {
            return packagesOf(finding).allMatch(each -> listedEcosystems.contains(each.ecosystem()));
        }
    }

    private static Stream<PackageVersion> packagesOf(MissingFinding finding) {
        return finding.kind().hasPackages()
                ? finding.details(PackageDetails.class).packages().stream().map(VulnerablePackage::version)
                : Stream.empty();
    }

    private static String bare(PackageVersion version) {
        return PackageNames.bareName(version) + " " + PackageNames.bareVersion(version);
    }
}
