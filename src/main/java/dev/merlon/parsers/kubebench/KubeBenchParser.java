package dev.merlon.parsers.kubebench;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.cloud.AccountAudits;
import dev.merlon.parsers.cloud.AuditedResources;
import dev.merlon.parsers.cloud.CloudAudit;
import dev.merlon.parsers.cloud.CloudCheck;
import dev.merlon.parsers.cloud.ComplianceControls;
import dev.merlon.parsers.cloud.FailedCheck;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.Text;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses kube-bench's JSON: a {@code Controls} wrapper or, from older versions, its chapters as an array or as lines. */
public final class KubeBenchParser extends ReportParser {
    /** A benchmark's versions disagree on how a check is assessed, and say so at the end of its title. */
    private static final Pattern ASSESSMENT = Pattern.compile("(?i)\\((?:automated|manual|(?:not )?scored)\\)\\z");

    private static final Set<String> STATUSES = Set.of("pass", "fail", "warn", "info");

    public KubeBenchParser() {
        super("kube-bench", Set.of(Kind.CLOUD), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAll("Controls", "Totals.total_fail")
                || Stream.of("", "[].", "Controls[].")
                        .anyMatch(chapter -> signature.hasAll(chapter + "node_type", chapter + "tests"));
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        AccountAudits audits = new AccountAudits(sink, options);
        file.forEachRecord(cursor -> {
            Json chapter = cursor.fields(name -> {
                if (name.equals("Controls")) {
                    cursor.forEachResult(() -> readChapter(cursor.value(), audits));
                }
                return !name.equals("Controls");
            });
            readChapter(chapter, audits);
        });
        audits.finish(id(), CloudProvider.K8S, (tool, audit) -> audit.ruleCoverage());
    }

    /** The report names neither its cluster nor its node, so the resource is the type of node. */
    private void readChapter(Json chapter, AccountAudits audits) {
        String nodeType = Text.firstNonBlank(chapter.keyword("node_type"), "cluster");
        CloudResource resource = AuditedResources.of(nodeType, nodeType, nodeType, nodeType, "", false);
        for (Json section : chapter.list("tests")) {
            for (Json result : section.list("results")) {
                if (result.text("test_number").isBlank() || !STATUSES.contains(result.keyword("status"))) {
                    audits.skip("the check has no test_number, or an unknown status");
                } else {
                    CloudAudit audit = audits.auditFor(id(), "", new CloudAccount(CloudProvider.K8S, "", ""), null);
                    readCheck(result, section.text("desc").strip(), chapter.text("version"), resource, audit);
                }
            }
        }
    }

    /** The output of a check's command is not stored, because it may be a process's whole command line. */
    private static void readCheck(Json result, String section, String benchmark, CloudResource node, CloudAudit audit) {
        String number = result.text("test_number").strip();
        String title = ASSESSMENT
                .matcher(result.text("test_desc").strip())
                .replaceFirst("")
                .strip();
        // Each version of a benchmark numbers its checks anew, so the title and section identify a check.
        CloudCheck check = new CloudCheck(number, node, section, Text.firstNonBlank(title, number));
        boolean isScoredFailure = result.is("status", "fail");
        // WARN stands both for a failed check that is not scored, and for one that was not run, which has a reason.
        boolean isUnscoredFailure =
                result.is("status", "warn") && result.text("reason").isBlank() && !result.is("type", "manual");
        if (result.is("status", "pass")) {
            audit.passed(check);
        } else if (isScoredFailure || isUnscoredFailure) {
            audit.failed(new FailedCheck(check, isScoredFailure ? Severity.MEDIUM : Severity.LOW)
                    .title(title)
                    .message(message(result))
                    .category(section)
                    .advice(result.text("remediation"))
                    .controls(List.of(ComplianceControls.of(
                            benchmark.matches("[\\d.]*+") ? "cis-" + benchmark : benchmark, number))));
        } else {
            audit.unevaluated(check);
        }
    }

    private static String message(Json result) {
        if (!result.text("reason").isBlank()) {
            return "kube-bench could not run this check, and counts that as a failure.";
        }
        return result.text("expected_result").isBlank() ? "" : "Expected: " + result.text("expected_result");
    }
}
