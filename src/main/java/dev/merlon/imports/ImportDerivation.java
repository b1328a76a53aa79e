package dev.merlon.imports;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.collect.Table;
import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.findings.reports.AbsenceVerdict;
import dev.merlon.findings.reports.MissingFinding;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.findings.streams.BaseScan;
import dev.merlon.findings.streams.DerivedStreamRepository;
import dev.merlon.findings.streams.ScanStream;
import dev.merlon.findings.streams.ScanStreamRepository;
import dev.merlon.imports.closing.ClosingRules;
import dev.merlon.imports.closing.DerivedFindingCloser;
import dev.merlon.imports.derived.PackageList;
import dev.merlon.imports.derived.PackageListCheck;
import dev.merlon.imports.derived.ReportSuppressions;
import dev.merlon.imports.request.ImportContext;
import dev.merlon.imports.staging.CheckedPackages;
import dev.merlon.imports.staging.PackageListing;
import dev.merlon.imports.staging.SpoolFile;
import dev.merlon.imports.staging.StagedReport;
import dev.merlon.imports.staging.StagedResult;
import dev.merlon.imports.staging.StagedScan;
import dev.merlon.imports.streams.SiblingRun;
import dev.merlon.imports.streams.StreamPairing;
import dev.merlon.imports.streams.StreamState;
import dev.merlon.imports.streams.TargetStream;
import dev.merlon.inventory.PackageListService;
import dev.merlon.parsers.packages.Ecosystems;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.util.Lazy;
import org.springframework.stereotype.Component;

/** Runs every {@link PackageListCheck} on the package lists of one import. */
final class ImportDerivation {
    @Component
    record Factory(
            List<PackageListCheck> checks,
            DerivedScanWriter writer,
            DerivedFindingCloser closer,
            ScanStreamRepository streams,
            PackageListService lists) {

        /** Checks the report's lists, once the import holds its locks. The spool must not be the report's own. */
        ImportDerivation start(StagedReport report, ImportContext context, SpoolFile spool) {
            return new ImportDerivation(this, report, context, spool);
        }
    }

    private final Factory factory;
    private final ImportContext context;
    private final SpoolFile spool;
    private final Map<PackageListCheck, PackageListCheck.Run> runs = new LinkedHashMap<>();
    private final Table<StagedScan.Key, PackageListCheck, DerivedScan> staged = HashBasedTable.create();
    private final StagedReport checkedReport;

    private ImportDerivation(Factory factory, StagedReport report, ImportContext context, SpoolFile spool) {
        this.factory = factory;
        this.context = context;
        this.spool = spool;
        List<String> warnings = new ArrayList<>();
        List<StagedScan> scans =
                report.scans().stream().map(scan -> check(scan, warnings)).toList();
        context.warnings().addAll(warnings);
        this.checkedReport = report.withScans(scans);
    }

    /** Returns the report, with what the checks have found out about each scan's list. */
    StagedReport checkedReport() {
        return checkedReport;
    }

    /** Writes what was derived from a scan. Call it after the scan itself and its list have been written. */
    List<WrittenScan> write(TargetStream source, ClosingRules rules) {
        if (source.scan().kinds().stream().noneMatch(Kind::hasPackages)) {
            return List.of();
        }
        UUID[] related = Streams.concat(
                        Stream.of(source.run()), source.siblings().stream(), Stream.ofNullable(source.base()))
                .filter(run -> run.stream() != null)
                .map(SiblingRun::id)
                .toArray(UUID[]::new);
        Map<UUID, ScanStream> existing = related.length == 0
                ? Map.of()
                : Maps.uniqueIndex(factory.streams.findDerivedFrom(related), ScanStream::id);
        return factory.checks.stream()
                .flatMap(check -> Stream.ofNullable(write(
                        source,
                        rules,
                        check,
                        run -> existing.get(DerivedStreamRepository.idOf(run.id(), check.name())))))
                .toList();
    }

    /** Whether Merlon has matched this package of the scan's list to its own advisories. */
    boolean hasChecked(TargetStream source, PackageVersion version) {
        return staged.row(source.scan().key()).values().stream()
                .map(DerivedScan::outcome)
                .anyMatch(outcome -> outcome.advisoryCheck() != null
                        && !version.ecosystem().equals(Ecosystems.GENERIC)
                        && !outcome.undecided().contains(version.packageKey()));
    }

    /** Call it just before the import commits, with the streams that it wrote to. */
    void finish(List<TargetStream> sources) {
        List<UUID> withLists = sources.stream()
                .filter(source -> source.scan().packages() != null)
                .map(TargetStream::id)
                .toList();
        if (!withLists.isEmpty()) {
            runs.values().forEach(run -> run.beforeCommit(withLists));
        }
    }

    private StagedScan check(StagedScan scan, List<String> warnings) {
        PackageListing listing = scan.packages();
        if (listing == null) {
            return scan;
        }
        StagedScan checked = scan.withListChecksum();
        for (PackageListCheck check : factory.checks) {
            if (runOf(check).appliesTo(context.repository())) {
                DerivedScan derived = stage(
                        check,
                        scan,
                        listOf(scan, listing, action -> listing.packages().forEach(action)));
                staged.put(scan.key(), check, derived);
                warnings.addAll(derived.outcome().warnings());
                CheckedPackages packages = derived.outcome().advisoryCheck();
                checked = packages == null
                        ? checked
                        : checked.withAdvisoryCheck(packages, derived.scan().profile());
            }
        }
        return checked;
    }

    /** Returns null if the check has no findings here, and has never had any. */
    private @Nullable WrittenScan write(
            TargetStream source,
            ClosingRules rules,
            PackageListCheck check,
            Function<SiblingRun, @Nullable ScanStream> derivedOf) {
        DerivedScan found =
                withStoredPackages(source, rules, staged.get(source.scan().key(), check));
        ScanStream own = derivedOf.apply(source.run());
        ScanStream base = source.base() == null || !context.isPullRequest() ? null : derivedOf.apply(source.base());
        boolean hasResults = found != null && !found.scan().results().isEmpty();
        if (!hasResults
                && base == null
                && own == null
                && source.siblings().stream().map(derivedOf).allMatch(Objects::isNull)) {
            return null;
        }
        DerivedScan derived = found == null ? stage(check, source.scan(), null) : found;
        Function<MissingFinding, AbsenceVerdict> decide = finding -> decide(derived, source, rules, finding);
        TargetStream target = targetOf(derived, source, own, derivedOf);
        WrittenScan written = factory.writer.write(
                target,
                source.id(),
                finding -> source.scan().packages() != null && rules.mayHaveMoved(finding),
                stored -> factory.closer.closeAfterScan(target, stored, decide),
                reported -> base == null || source.pairing().role() != StreamPairing.Role.NEXT
                        ? new FindingIdSet()
                        : factory.closer.findFixed(base, reported, decide));
        written.changed().addAll(factory.closer.followSiblings(source, derivedOf));
        return written;
    }

    /** An image is one finding, so a report that may list only some of its packages must not stand for all of them. */
    private @Nullable DerivedScan withStoredPackages(
            TargetStream source, ClosingRules rules, @Nullable DerivedScan derived) {
        PackageListing listing = source.scan().packages();
        if (derived == null
                || listing == null
                || listing.image() == null
                || source.isLate()
                || rules.coversManifest("")) {
            return derived;
        }
        PackageList stored =
                listOf(source.scan(), listing, action -> factory.lists.forEachPackage(source.id(), action));
        return stage(derived.check(), source.scan(), stored);
    }

    private static AbsenceVerdict decide(
            DerivedScan derived, TargetStream source, ClosingRules rules, MissingFinding finding) {
        PackageListing listing = source.scan().packages();
        AbsenceVerdict verdict = listing == null
                ? AbsenceVerdict.NOT_COVERED
                : derived.decide(
                        finding,
                        version -> listing.lists(version, finding.path()),
                        rules.coversManifest(finding.path()) ? AbsenceVerdict.FIXED : AbsenceVerdict.NOT_COVERED);
        return rules.limit(verdict, finding);
    }

    private static TargetStream targetOf(
            DerivedScan derived,
            TargetStream source,
            @Nullable ScanStream own,
            Function<SiblingRun, @Nullable ScanStream> derivedOf) {
        SiblingRun base = source.base();
        BaseScan baseScan = source.baseScan();
        return new TargetStream(
                source.context(),
                derived.scan(),
                new SiblingRun(derived.streamId(source.id()), own, new StreamState()),
                source.pairing(),
                List.of(),
                base == null
                        ? null
                        : new SiblingRun(derived.streamId(base.id()), derivedOf.apply(base), new StreamState()),
                baseScan == null
                        ? null
                        : new BaseScan(
                                derived.streamId(baseScan.streamId()), baseScan.scannedAt(), baseScan.isMergeBase()),
                source.paths(),
                source.reasonIncomplete(),
                source.lateness());
    }

    private PackageList listOf(StagedScan scan, PackageListing listing, Consumer<Consumer<ListedPackage>> entries) {
        return new PackageList(
                context.repository(),
                listing.image(),
                entries,
                listing.unnamed(),
                Lazy.of(() -> ReportSuppressions.of(scan.results().stream()
                        .map(StagedResult::report)
                        .filter(report -> report.kind().hasPackages())
                        .map(report -> report.text().details())
                        .toList())));
    }

    private DerivedScan stage(PackageListCheck check, StagedScan source, @Nullable PackageList list) {
        return factory.writer.stage(check, runOf(check), source.key(), list, context.request(), spool);
    }

    private PackageListCheck.Run runOf(PackageListCheck check) {
        return runs.computeIfAbsent(check, PackageListCheck::start);
    }
}
