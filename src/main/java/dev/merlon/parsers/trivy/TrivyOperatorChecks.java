package dev.merlon.parsers.trivy;

import dev.merlon.domain.Severity;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudDetails;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.domain.scan.HashedNames;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.cloud.AuditedResources;
import dev.merlon.parsers.cloud.CloudAudit;
import dev.merlon.parsers.cloud.CloudCheck;
import dev.merlon.parsers.cloud.ComplianceControls;
import dev.merlon.parsers.cloud.FailedCheck;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.Severities;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns Trivy Operator's configuration, RBAC, infrastructure and compliance reports into the cluster's audit. Each report
 * covers only its own resource. Several kinds of report can be about one resource, so a finding's category is that kind.
 */
final class TrivyOperatorChecks {
    private final ReadOptions options;
    private final ReportSink sink;
    private final HashedNames reported = new HashedNames();
    private @Nullable CloudAudit audit;

    TrivyOperatorChecks(ReadOptions options, ReportSink sink) {
        this.options = options;
        this.sink = sink;
    }

    void add(TrivyOperatorReport report) {
        CloudResource workload = report.workload();
        audit().addResource(workload);
        if (report.body().has("checks") || report.body().has("summary")) {
            reported.add(keyOf(report.kind(), workload));
        }
        for (Json entry : report.body().list("checks")) {
            String id = entry.firstText("checkID", "title");
            if (id.isEmpty()) {
                audit().skip("the check has no checkID");
            } else if (entry.is("success", "true")) {
                audit().passed(workload, 1);
            } else {
                List<String> messages = entry.textsOf("messages");
                for (String raw : messages.isEmpty() ? List.of("") : messages) {
                    String message = KubernetesChecks.maskContents(raw);
                    audit().failed(failure(KubernetesChecks.of(id, workload, message), entry, report)
                            .title(entry.text("title"))
                            .message(message)
                            .advice(entry.text("remediation")));
                }
            }
        }
    }

    /** Gives one finding for each failed control. The checks behind it are already in the other reports. */
    void addCompliance(TrivyOperatorReport report) {
        Json status = report.resource().get("status");
        String standard = Text.firstNonBlank(
                report.resource().get("spec").get("compliance").text("id"),
                report.resource().get("metadata").text("name"));
        CloudResource cluster = AuditedResources.of("compliance/" + standard, standard, standard, "Cluster", "", false);
        Json controls = status.get("detailReport")
                .get("results")
                .or(status.get("summaryReport").get("controlCheck"));
        for (Json control : controls.list()) {
            CloudCheck check = new CloudCheck(standard + " " + control.text("id"), cluster, "");
            long failures = control.list("checks").isEmpty()
                    ? control.index("totalFail")
                    : control.list("checks").stream()
                            .filter(each -> each.is("success", "false"))
                            .count();
            if (failures > 0) {
                audit().failed(failure(check, control, report)
                        .title(control.text("name"))
                        .message("Failed checks: " + failures)
                        .controls(List.of(ComplianceControls.of(standard, control.text("id")))));
            } else if (failures == 0) {
                audit().passed(check);
            } else {
                audit().unevaluated(check);
            }
        }
    }

    /** The argument tells whether the file had no reports about images either. */
    void finish(boolean hasNoImages) {
        if (audit != null) {
            audit.finish(audit.regionCoverage().except(finding -> {
                CloudDetails details = finding.details(CloudDetails.class);
                return !reported.contains(keyOf(details.category(), details.resource()));
            }));
        } else if (hasNoImages) {
            audit().finishEmpty("the file has no report with results");
        }
    }

    private static FailedCheck failure(CloudCheck check, Json entry, TrivyOperatorReport report) {
        return new FailedCheck(check, Severities.ofWord(entry.text("severity")).orElse(Severity.UNKNOWN))
                .description(entry.text("description"))
                .category(report.kind());
    }

    private static String keyOf(String reportKind, CloudResource resource) {
        return reportKind + "\n" + resource.reference();
    }

    /** The audit starts with its first report, so that a file about images alone needs no access to cloud accounts. */
    private CloudAudit audit() {
        if (audit == null) {
            CloudAccount cluster = new CloudAccount(CloudProvider.K8S, "", options.subject());
            audit = new CloudAudit(
                    sink, TrivyOperatorParser.ID, "", "", cluster, options.subject(), ScanRevision.UNKNOWN);
        }
        return audit;
    }
}
