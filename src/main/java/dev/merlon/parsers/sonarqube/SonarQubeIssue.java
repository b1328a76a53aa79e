package dev.merlon.parsers.sonarqube;

import com.google.common.collect.Lists;
import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.CweCollector;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.IdentityNormalizer;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.Severities;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** An issue or a security hotspot. */
record SonarQubeIssue(Json issue) {
    static final String HOTSPOT = "security hotspot";

    /** {@code sonar-report} lists hotspots among the issues, where only their status tells them apart. */
    boolean isHotspot() {
        return issue.has("vulnerabilityProbability")
                || issue.is("status", "to_review")
                || issue.is("status", "reviewed");
    }

    /** Early versions give a hotspot no rule. */
    String ruleId() {
        return issue.firstText("rule", "ruleKey", "securityCategory").strip();
    }

    boolean isClosed() {
        return issue.is("status", "closed") || Set.of("fixed", "removed").contains(resolution());
    }

    CodeResult toResult(String ruleName, RepositoryPaths paths) {
        CweCollector cwes = new CweCollector();
        cwes.addLabelled(issue.text("message"));
        CodeRule rule = CodeRule.of(
                ruleId(),
                Text.firstNonBlank(ruleName, issue.text("description")),
                "",
                isHotspot() ? HOTSPOT : issue.keyword("type").replace('_', ' '),
                cwes.numbers(),
                issue.textsOf("securityCategory", "tags"),
                List.of());
        Json range = issue.get("textRange");
        Location location = CodeResult.location(
                paths.findingPath(fileOf(issue)),
                range.has("startLine") ? range.intOrZero("startLine") : issue.intOrZero("line"),
                range.intOrZero("endLine"),
                range.index("startOffset") + 1);
        return new CodeResult(rule, severity(), location, issue.text("message"))
                .endColumn(range.index("endOffset") + 1)
                .fingerprint(IdentityNormalizer.fingerprint(issue.text("key")))
                .identifiedAs(this::withLineHash)
                .flow(flow(paths))
                .suppression(suppression());
    }

    /** An issue has another key on each branch. The hash of its line stands in for the code, which is not exported. */
    private FindingIdentity withLineHash(FindingIdentity plain) {
        return issue.text("hash").isBlank() ? plain : plain.withRefinedContent(issue.text("hash"));
    }

    /** A component is the project's key, which may itself have colons, and then a colon and the path. */
    private FilePath fileOf(Json place) {
        String component = place.text("component");
        String project = issue.text("project");
        return FilePath.of(component.equals(project) ? "" : Strings.CS.removeStart(component, project + ":"));
    }

    /** SonarQube lists a flow from its sink back to its source. A flow of one step is only a related location. */
    private List<CodeResult.Step> flow(RepositoryPaths paths) {
        List<Json> steps = issue.get("flows").at(0).list("locations");
        return CodeResult.trimFlow(steps.size() < 2 ? List.<Json>of() : Lists.reverse(steps)).stream()
                .map(step -> new CodeResult.Step(
                        paths.evidencePath(fileOf(step)),
                        step.get("textRange").intOrZero("startLine"),
                        step.text("msg")))
                .toList();
    }

    /** In the older of SonarQube's two scales, CRITICAL is only the second level. */
    private Severity severity() {
        return switch (issue.keyword("severity")) {
            case "critical" -> Severity.HIGH;
            case "major" -> Severity.MEDIUM;
            case "minor" -> Severity.LOW;
            default ->
                Severities.ofWord(issue.firstText("severity", "vulnerabilityProbability"))
                        .or(() -> issue.list("impacts").stream()
                                .flatMap(impact -> Severities.ofWord(impact.text("severity")).stream())
                                .max(Comparator.comparingInt(Severity::rank)))
                        .orElse(Severity.UNKNOWN);
        };
    }

    private @Nullable String suppression() {
        return switch (resolution()) {
            case "false-positive", "false_positive" -> "Marked as a false positive in SonarQube";
            case "wontfix", "accepted" -> "Accepted in SonarQube";
            case "safe" -> "Reviewed as safe in SonarQube";
            default -> null;
        };
    }

    private String resolution() {
        return Text.firstNonBlank(issue.keyword("resolution"), issue.keyword("issueStatus"));
    }
}
