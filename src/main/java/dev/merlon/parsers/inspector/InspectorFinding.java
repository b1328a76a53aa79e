package dev.merlon.parsers.inspector;

import dev.merlon.domain.Severity;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.domain.cloud.CloudResource;
import dev.merlon.parsers.cloud.AccountAudits;
import dev.merlon.parsers.cloud.AuditedResources;
import dev.merlon.parsers.cloud.CloudAudit;
import dev.merlon.parsers.cloud.CloudCheck;
import dev.merlon.parsers.cloud.FailedCheck;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.Severities;
import java.util.Set;
import java.util.stream.Collectors;

/** One of Inspector's findings: a vulnerable package, a flaw in a function's code, or a reachable port. */
record InspectorFinding(Json finding) {
    void addTo(AccountAudits audits, boolean morePagesFollow) {
        if (finding.text("awsAccountId").isBlank() || finding.text("findingArn").isBlank()) {
            audits.skip("the finding has no awsAccountId or no findingArn");
            return;
        }
        CloudAccount account = new CloudAccount(CloudProvider.AWS, finding.text("awsAccountId"), "");
        CloudAudit audit = audits.auditFor(InspectorParser.ID, "", account, null);
        String ruleId = Text.firstNonBlank(
                vulnerability().text("vulnerabilityId"), code().text("detectorId"), finding.text("type"), "finding");
        CloudCheck check = new CloudCheck(ruleId, resource(), finding.text("findingArn"));
        if (finding.is("status", "closed")) {
            audit.withdrawn(check);
            return;
        }
        Json advice = finding.get("remediation").get("recommendation");
        audit.failed(new FailedCheck(
                        check, Severities.ofWord(finding.text("severity")).orElse(Severity.UNKNOWN))
                .title(finding.text("title"))
                .message(message())
                .description(finding.text("description"))
                .category(finding.keyword("type").replace('_', ' '))
                .ruleUrl(Text.firstNonBlank(
                        vulnerability().text("sourceUrl"),
                        advice.text("Url"),
                        code().get("referenceUrls").at(0).text()))
                .advice(advice.is("text", "none provided") ? "" : advice.text("text"))
                .tags(AuditedResources.tags(finding.get("resources").at(0).get("tags")))
                .suppression(finding.is("status", "suppressed") ? "Suppressed in Amazon Inspector" : null)
                .fromEarlierPage(morePagesFollow));
    }

    private Json vulnerability() {
        return finding.get("packageVulnerabilityDetails");
    }

    private Json code() {
        return finding.get("codeVulnerabilityDetails");
    }

    private CloudResource resource() {
        Json resource = finding.get("resources").at(0);
        Json details = resource.get("details");
        Json image = details.get("awsEcrContainerImage");
        String tag = image.get("imageTags").at(0).text();
        String id = Text.firstNonBlank(
                image.text("imageHash"),
                details.get("awsLambdaFunction").text("functionName"),
                AuditedResources.shortId(resource.text("id")));
        String name = Text.firstNonBlank(
                image.text("repositoryName") + (tag.isEmpty() ? "" : ":" + tag),
                resource.get("tags").text("Name"),
                id);
        return AuditedResources.of(
                resource.text("id"), id, name, resource.text("type"), resource.text("region"), false);
    }

    private String message() {
        Json file = code().get("filePath");
        if (file.isObject()) {
            return "In %s, line %d.".formatted(file.text("filePath"), file.intOrZero("startLine"));
        }
        String packages = vulnerability().list("vulnerablePackages").stream()
                .map(InspectorFinding::describe)
                .distinct()
                .collect(Collectors.joining("\n"));
        return Text.firstNonBlank(packages, finding.text("description"));
    }

    private static String describe(Json found) {
        String release = found.text("release").isEmpty() ? "" : "-" + found.text("release");
        String place = found.text("filePath").isEmpty() ? "" : " in " + found.text("filePath");
        boolean hasFix = !Set.of("", "notavailable").contains(found.keyword("fixedInVersion"));
        String fix = hasFix ? "; it is fixed in " + found.text("fixedInVersion") : "";
        return "%s %s%s%s is vulnerable%s.".formatted(found.text("name"), found.text("version"), release, place, fix);
    }
}
