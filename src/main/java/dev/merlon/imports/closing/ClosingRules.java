package dev.merlon.imports.closing;

import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.domain.scan.ScannedFiles;
import dev.merlon.findings.reports.AbsenceVerdict;
import dev.merlon.findings.reports.MissingFinding;
import dev.merlon.findings.reports.ReportKeys;
import dev.merlon.findings.streams.ScanRound;
import dev.merlon.imports.staging.PackageListing;
import dev.merlon.imports.staging.StagedScan;
import dev.merlon.imports.streams.TargetStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what it means that a scan does not report a known finding. The rules are the same for every tool and
 * kind: parsers only state their {@link Coverage}. {@link FindingCloser} applies the verdicts to a tool's streams.
 */
public final class ClosingRules {
    /** After a month without scans, one scan of a few changed files must not archive everything else at once. */
    static final Duration GRACE_AFTER_FIRST_MISS = Duration.ofDays(7);

    private final StagedScan scan;
    private final ScanRound round;
    private final boolean mayClose;
    private final boolean isTrusted;
    private final List<Coverage> coverages;
    private final @Nullable FileComparison files;

    /**
     * @param isUsable whether a part of the scan's coverage holds for the stream in question
     * @param files null if the scan lists no files
     */
    ClosingRules(TargetStream target, Predicate<Coverage> isUsable, @Nullable FileComparison files) {
        this.scan = target.scan();
        this.round = target.context().round();
        this.mayClose = target.pairing().mayClose();
        this.isTrusted = target.reasonIncomplete() == null;
        this.coverages = scan.coverage().parts().stream().filter(isUsable).toList();
        this.files = files;
    }

    /**
     * @param isUndecided whether the scan says that it could not decide the finding's check
     * @param hasPassed whether the scan says that the finding's check has passed
     */
    AbsenceVerdict decide(MissingFinding finding, boolean isUndecided, boolean hasPassed) {
        return decideIfAllowed(finding, () -> decideByCoverage(finding, isUndecided, hasPassed));
    }

    /** Holds a verdict on a derived finding to the rules that apply whatever the scan covers. */
    public AbsenceVerdict limit(AbsenceVerdict verdict, MissingFinding finding) {
        return verdict == AbsenceVerdict.WITHDRAWN ? verdict : decideIfAllowed(finding, () -> verdict);
    }

    private AbsenceVerdict decideIfAllowed(MissingFinding finding, Supplier<AbsenceVerdict> byCoverage) {
        // Only a person resolves a leak, and a commit cannot fix what another scan of the same commit found.
        if (finding.isLeak() || !isTrusted || finding.lastSeen().isSameAs(round)) {
            return AbsenceVerdict.NOT_COVERED;
        }
        AbsenceVerdict verdict = mayClose ? byCoverage.get() : AbsenceVerdict.NOT_COVERED;
        return !verdict.closes() && isOverdue(finding) ? AbsenceVerdict.NO_LONGER_SCANNED : verdict;
    }

    /** Whether the scan shows that the finding has left its file, so that a look-alike in another file may be it. */
    public boolean mayHaveMoved(KnownFinding finding) {
        boolean mayShowMoves = files != null && files.mayShowMoves();
        return !scan.coverage().skips(finding)
                && coverages.stream()
                        .anyMatch(coverage -> coverage.allowsMoveOf(finding)
                                || (coverage.covers(finding) && (hasFile(coverage, finding) || mayShowMoves)));
    }

    /** Whether a package of this manifest is gone if the scan does not list it. */
    public boolean coversManifest(String manifest) {
        Kind kind = scan.kinds().contains(Kind.CONTAINER) ? Kind.CONTAINER : Kind.DEPENDENCY;
        MissingFinding anyPackage = new MissingFinding(
                new UUID(0, 0), kind, "", manifest, "{\"packages\": []}", ReportKeys.NONE, false, round, null);
        return isTrusted
                && mayClose
                && decideByCoverage(anyPackage, false, false).closes();
    }

    private AbsenceVerdict decideByCoverage(MissingFinding finding, boolean isUndecided, boolean hasPassed) {
        if (isUndecided || scan.coverage().skips(finding)) {
            return AbsenceVerdict.SKIPPED;
        }
        if (hasPassed) {
            return AbsenceVerdict.FIXED;
        }
        List<Coverage> covering = coverages.stream()
                .filter(coverage -> finding.missedAt() == null || !mayBeAnotherList(scan, coverage))
                .filter(coverage -> coverage.covers(finding)
                        && (hasFile(coverage, finding) || (files != null && files.showsDeleted(finding.path()))))
                .toList();
        if (covering.isEmpty()) {
            return AbsenceVerdict.NOT_COVERED;
        }
        boolean isPackage = finding.kind() == Kind.DEPENDENCY || finding.kind() == Kind.CONTAINER;
        return isPackage
                ? decideForPackage(finding, covering.stream().anyMatch(Coverage::checksAdvisories))
                : AbsenceVerdict.FIXED;
    }

    private AbsenceVerdict decideForPackage(MissingFinding finding, boolean checksAdvisories) {
        PackageListing listing = scan.packages();
        if (listing == null) {
            return checksAdvisories ? AbsenceVerdict.FIXED : AbsenceVerdict.NOT_COVERED;
        }
        boolean isStillListed = finding.details(PackageDetails.class).packages().stream()
                .anyMatch(flagged -> listing.lists(flagged.version(), finding.path()));
        if (!isStillListed) {
            return AbsenceVerdict.FIXED;
        }
        return checksAdvisories ? AbsenceVerdict.NO_LONGER_REPORTED : AbsenceVerdict.NOT_COVERED;
    }

    /** See {@link Coverage#ofUnnamedList}. */
    static boolean mayBeAnotherList(StagedScan scan, Coverage coverage) {
        return coverage.isUnnamedList() && scan.key().category().isEmpty();
    }

    private static boolean hasFile(Coverage coverage, KnownFinding finding) {
        ScannedFiles scanned = coverage.files();
        return scanned == null || finding.path().isEmpty() || scanned.paths().contains(finding.path());
    }

    private boolean isOverdue(MissingFinding finding) {
        Instant firstMissed = finding.missedAt();
        return firstMissed != null
                && !round.time().isBefore(firstMissed.plus(GRACE_AFTER_FIRST_MISS))
                && !round.time().isBefore(finding.lastSeen().time().plus(Coverage.MAX_UNCOVERED));
    }
}
