package dev.merlon.parsers.gosec;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.HashedNames;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.CweCollector;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.QuotedLines;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.ScanOutcome;
import dev.merlon.parsers.mapping.Severities;
import dev.merlon.parsers.mapping.SilencedCounts;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.mapping.UnscannedFiles;
import dev.merlon.redaction.Redactor;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Parses gosec's JSON. A result has the same identity as in gosec's SARIF. */
public final class GosecParser extends ReportParser {
    private static final String ERRORS = "Golang errors";

    public GosecParser() {
        super("gosec", Set.of(Kind.CODE), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAll("Issues", "Stats.nosec");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        AtomicBoolean listsSuppressed = new AtomicBoolean();
        Json header = file.fields((name, cursor) -> {
            if (name.equals("Issues")) {
                cursor.forEachResult(() -> listsSuppressed.compareAndSet(false, suppression(cursor.value()) != null));
            }
            return name.equals("Stats") || name.equals("GosecVersion");
        });
        // Without -track-suppressions, only this count shows that a #nosec comment was added.
        int silenced = listsSuppressed.get() ? 0 : header.get("Stats").intOrZero("nosec");
        Scan scan = new ScanOutcome().toScan(id(), header.text("GosecVersion"), "", ScanSubject.REPOSITORY, kinds());
        ReportSink.Results results = sink.startScan(scan);
        RepositoryPaths paths = new RepositoryPaths(options, sink);
        UnscannedFiles unscanned = new UnscannedFiles(scan, results, sink);
        HashedNames brokenPackages = new HashedNames();
        file.forEachField((name, cursor) -> {
            if (name.equals("Issues")) {
                cursor.forEachResult(() -> read(cursor.value(), scan, paths, silenced, results));
            } else if (name.equals(ERRORS)) {
                cursor.forEachField(place -> {
                    String path = paths.evidencePath(FilePath.of(Text.clean(place)));
                    if (path.endsWith(".go")) {
                        // Rules need the types of the whole package, so its other files may have lost results too.
                        brokenPackages.add(FilePath.parentOf(path));
                        unscanned.add(path);
                    } else {
                        results.failed("it could not load a package");
                    }
                });
            }
        });
        if (header.get("Stats").intOrZero("files") == 0) {
            results.failed(ScanOutcome.NO_FILES);
        }
        results.covered(Coverage.everything()
                .except(finding -> brokenPackages.contains(FilePath.parentOf(finding.path())))
                .except(finding -> SilencedCounts.mayInclude(finding, silenced)));
    }

    private static void read(Json issue, Scan scan, RepositoryPaths paths, int silenced, ReportSink.Results results) {
        if (issue.text("rule_id").isBlank()) {
            results.skip("the issue names no rule");
            return;
        }
        Json cwe = issue.get("cwe");
        CodeRule rule = CodeRule.of(
                issue.text("rule_id"),
                "",
                "",
                "",
                CweCollector.of(cwe.first("id", "ID")),
                List.of("security"),
                cwe.textsOf("url", "URL"));
        // An issue on several lines has a range, as in "12-15".
        String lines = issue.text("line");
        Location location = CodeResult.location(
                paths.findingPath(FilePath.of(issue.text("file"))),
                Math.max(NumberUtils.toInt(StringUtils.substringBefore(lines, "-")), 0),
                NumberUtils.toInt(StringUtils.substringAfter(lines, "-")),
                issue.intOrZero("column"));
        Severity severity = Severities.ofWord(issue.text("severity")).orElse(Severity.UNKNOWN);
        // Early versions quote only the flagged code, without line numbers.
        QuotedLines code = new QuotedLines(issue.text("code"));
        results.add(new CodeResult(rule, severity, location, issue.text("details"))
                .snippet(code.isEmpty() ? issue.text("code") : code.between(location.startLine(), location.endLine()))
                .language("go")
                .suppression(suppression(issue))
                .silencedCount(silenced)
                .fact("confidence", Redactor.TEXT.mask(issue.keyword("confidence"), TextLimits.LABEL))
                .toObservation(scan));
    }

    private static @Nullable String suppression(Json issue) {
        Json first = issue.get("suppressions").at(0);
        return first.isObject() || issue.is("nosec", "true") ? first.text("justification") : null;
    }
}
