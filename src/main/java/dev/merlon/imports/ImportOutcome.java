package dev.merlon.imports;

import dev.merlon.catalog.Repository;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.findings.state.FindingStateUpdater;
import dev.merlon.findings.vex.VexSummary;
import dev.merlon.imports.history.ImportReceipt;
import dev.merlon.imports.migration.MigrationSummary;
import dev.merlon.imports.request.ImportContext;
import dev.merlon.imports.request.ImportRequest;
import dev.merlon.imports.staging.StagedReport;
import dev.merlon.imports.streams.TargetStream;
import dev.merlon.infra.StoredJson;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of findings that an import created, matched, reopened and closed, and those that block its gate.
 *
 * @param warnings why findings that the scans lack stay open
 */
record ImportOutcome(
        int created,
        int unchanged,
        int reopened,
        int fixed,
        GateEvaluator.Blocking blocking,
        List<String> warnings,
        List<WrittenScan> scans) {
    static final ImportOutcome EMPTY = new ImportOutcome(0, 0, 0, 0, GateEvaluator.Blocking.NONE, List.of(), List.of());

    static ImportOutcome of(
            List<WrittenScan> scans, FindingStateUpdater.Changes changes, GateEvaluator.Blocking blocking) {
        int created =
                scans.stream().mapToInt(scan -> scan.results().created().size()).sum();
        FindingIdSet notReopened =
                WrittenScan.union(scans, scan -> scan.results().reported());
        changes.reopened().forEach(notReopened::remove);
        List<String> warnings = scans.stream()
                .flatMap(scan -> ImportWarnings.aboutKeptFindings(
                        scan.target(), scan.closing().keptOpen())
                        .stream())
                .toList();
        int reopened = changes.reopened().size();
        return new ImportOutcome(
                created, notReopened.size() - created, reopened, changes.fixed(), blocking, warnings, scans);
    }

    /** The receipt is masked, because its warnings may quote the report. */
    ImportReceipt toReceipt(
            ImportContext context,
            StagedReport report,
            List<TargetStream> targets,
            @Nullable VexSummary vex,
            @Nullable MigrationSummary migration,
            ImportReceipt.@Nullable Gate gate) {
        Set<String> allWarnings = new LinkedHashSet<>(context.warnings());
        targets.forEach(target -> allWarnings.addAll(ImportWarnings.about(target)));
        allWarnings.addAll(warnings);
        ImportReceipt receipt = new ImportReceipt(
                context.id(),
                report.format(),
                report.scans().stream()
                        .map(scan -> scan.key().tool())
                        .distinct()
                        .toList(),
                context.repositoryId(),
                describeRequest(context),
                new ImportReceipt.Counts(
                        report.results(),
                        report.skipped(),
                        created,
                        unchanged,
                        reopened,
                        fixed,
                        report.packages(),
                        report.uncheckedPackages()),
                vex,
                migration,
                List.copyOf(allWarnings),
                gate);
        String json = StoredJson.text(receipt);
        String masked = context.scrubber().maskJson(json);
        return masked.equals(json) ? receipt : StoredJson.read(masked, ImportReceipt.class);
    }

    private static ImportReceipt.Request describeRequest(ImportContext context) {
        ImportRequest request = context.request();
        Repository repository = context.repository();
        return new ImportReceipt.Request(
                repository == null ? null : repository.name(),
                context.branch(),
                context.round().commit(),
                request.pullRequest(),
                request.path(),
                request.category(),
                request.partial(),
                request.dryRun(),
                context.userId(),
                context.round().time(),
                context.startedAt());
    }
}
