package dev.merlon.parsers.snyk;

import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.domain.scan.Scan;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.Severities;
import dev.merlon.parsers.supplychain.Misconfigurations;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One scan of Snyk IaC, which lists each file that it could parse as a project. */
final class SnykMisconfigurations {
    private final Scan scan;
    private final ReportSink.Results results;
    private final ReadOptions options;
    private final Set<String> files = new HashSet<>();

    SnykMisconfigurations(Scan scan, ReportSink.Results results, ReadOptions options) {
        this.scan = scan;
        this.results = results;
        this.options = options;
    }

    ReportSink.Results results() {
        return results;
    }

    SnykScans.ProjectResults open(String path) {
        files.add(path);
        return (field, cursor) -> {
            if (field.equals("infrastructureAsCodeIssues")) {
                cursor.forEachResult(() -> read(cursor.value(), path));
            }
        };
    }

    void finish() {
        results.covered(
                Coverage.everything().only("file", files, KnownFinding::path).allowingMovesOf(finding -> true));
    }

    private void read(Json issue, String path) {
        String id = issue.firstText("publicId", "id");
        if (id.isEmpty()) {
            results.skip("the result names no rule");
            return;
        }
        Json wording = issue.get("iacDescription").or(issue);
        String description = String.join("\n\n", wording.textsOf("issue", "impact", "resolve"));
        List<String> references = issue.textsOf("documentation", "references");
        CodeRule rule = CodeRule.of(
                id, issue.text("title"), description, issue.text("subType"), List.of(), List.of(), references);
        Severity severity = Severities.ofWord(issue.text("severity")).orElse(Severity.UNKNOWN);
        Location location = CodeResult.location(path, issue.intOrZero("lineNumber"), 0, 0);
        CodeResult result = new CodeResult(rule, severity, location, issue.text("title"))
                .resource(issue.text("msg"))
                .suppression(issue.is("isIgnored", "true") ? "" : null);
        results.add(Misconfigurations.toObservation(result, scan, options.kind()));
    }
}
