package dev.merlon.parsers.bandit;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.domain.scan.ScannedFiles;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.CweCollector;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.QuotedLines;
import dev.merlon.parsers.mapping.ReportTimes;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.ScanOutcome;
import dev.merlon.parsers.mapping.Severities;
import dev.merlon.parsers.mapping.SilencedCounts;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.mapping.UnscannedFiles;
import dev.merlon.redaction.Redactor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.math.NumberUtils;

/** Parses Bandit's JSON. A result has the same identity as in Bandit's SARIF. */
public final class BanditParser extends ReportParser {
    private static final int MAX_METRICS_MEBIBYTES = 160;

    public BanditParser() {
        super("bandit", Set.of(Kind.CODE), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAll("metrics._totals", "results[]");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        RepositoryPaths paths = new RepositoryPaths(options, sink);
        Map<String, Integer> silencedByPath = new HashMap<>();
        ByteCounter metricsBytes = new ByteCounter(
                MAX_METRICS_MEBIBYTES, "the report's list of files takes more than %d MiB", ReportException::tooLarge);
        Json header = file.fields((name, cursor) -> {
            if (name.equals("metrics")) {
                SilencedCounts.readBanditMetrics(cursor, metricsBytes)
                        .forEach((path, count) -> silencedByPath.put(paths.evidencePath(FilePath.of(path)), count));
            }
            return name.equals("errors") || name.equals("generated_at");
        });
        Scan scan = new Scan(id(), "", "", ScanSubject.REPOSITORY, kinds(), null)
                .withRevision(new ScanRevision("", "", ReportTimes.parse(header.text("generated_at")), null));
        ReportSink.Results results = sink.startScan(scan);
        file.forEachField((name, cursor) -> {
            if (name.equals("results")) {
                cursor.forEachResult(() -> read(cursor.value(), scan, paths, silencedByPath, results));
            }
        });

        Set<String> unscanned = new TreeSet<>();
        header.list("errors").forEach(error -> unscanned.add(paths.evidencePath(FilePath.of(error.text("filename")))));
        if (unscanned.remove("")) {
            results.failed("the tool reported an error");
        } else if (unscanned.containsAll(silencedByPath.keySet())) {
            results.failed(ScanOutcome.NO_FILES);
        }
        unscanned.forEach(new UnscannedFiles(scan, results, sink)::add);
        ScannedFiles scanned = new ScannedFiles();
        silencedByPath.keySet().forEach(scanned::add);
        silencedByPath.values().removeIf(count -> count == 0);
        results.covered(Coverage.everything()
                .onlyFiles(scanned)
                .except(finding -> SilencedCounts.mayInclude(finding, silencedByPath.getOrDefault(finding.path(), 0))));
    }

    private static void read(
            Json result, Scan scan, RepositoryPaths paths, Map<String, Integer> silenced, ReportSink.Results results) {
        if (result.text("test_id").isBlank()) {
            results.skip("the result names no test");
            return;
        }
        CodeRule rule = CodeRule.of(
                result.text("test_id"),
                "",
                "",
                "",
                CweCollector.of(result.get("issue_cwe")),
                List.of("security"),
                result.textsOf("more_info"));
        String path = paths.findingPath(FilePath.of(result.text("filename")));
        int line = result.intOrZero("line_number");
        List<Json> range = result.list("line_range");
        int firstLine = range.isEmpty() ? line : NumberUtils.toInt(range.get(0).text());
        int lastLine = range.isEmpty()
                ? line
                : NumberUtils.toInt(range.get(range.size() - 1).text());
        // The columns are those of the statement, which may start above the flagged line.
        boolean startsStatement = firstLine == line;
        Location location =
                CodeResult.location(path, line, lastLine, startsStatement ? result.index("col_offset") + 1 : 0);
        Severity severity = Severities.ofWord(result.text("issue_severity")).orElse(Severity.UNKNOWN);
        QuotedLines code = new QuotedLines(result.text("code"));
        results.add(new CodeResult(rule, severity, location, result.text("issue_text"))
                .snippet(code.between(line, line))
                .statement(lastLine > line ? code.wrappedStatementAt(line, path) : "")
                .formerSnippet(startsStatement ? "" : code.between(firstLine, firstLine))
                .endColumn(result.index("end_col_offset") + 1)
                .language("python")
                .silencedCount(silenced.getOrDefault(path, 0))
                .fact("confidence", Redactor.TEXT.mask(result.keyword("issue_confidence"), TextLimits.LABEL))
                .toObservation(scan));
    }
}
