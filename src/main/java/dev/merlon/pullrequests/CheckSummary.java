package dev.merlon.pullrequests;

import dev.merlon.findings.gate.GateFinding;
import dev.merlon.findings.gate.GateFindings;
import java.util.List;
import java.util.UUID;

/**
 * What a pull request adds and fixes, according to the latest scan of each tool.
 *
 * @param problems a sentence for each scan that fails the check by itself. None quotes a scanner's own error.
 * @param others the unresolved findings that the pull request adds, but that do not block it
 * @param allowlisted how many of the findings that it adds are allowlisted
 * @param hasMoreFixes whether it may fix more findings than were counted
 * @param secrets the listed findings whose title or location would lead a reader to a secret
 * @param scans the tools, each with the commit that it last scanned
 */
public record CheckSummary(
        List<String> problems,
        Section blocking,
        Section others,
        Section fixed,
        int allowlisted,
        boolean hasMoreFixes,
        List<UUID> secrets,
        List<ToolAt> scans,
        String serverUrl) {

    /** A number of findings, and the worst of them. */
    public record Section(int count, List<GateFinding> worst) {
        static Section of(GateFindings findings) {
            return new Section(findings.ids().size(), findings.worst());
        }
    }

    /** The commit is empty if the import named none. */
    public record ToolAt(String tool, String commit) {}

    boolean passed() {
        return problems.isEmpty() && blocking.count() == 0;
    }

    boolean isWorthAComment() {
        return !passed() || others.count() > 0 || fixed.count() > 0;
    }

    String urlOf(GateFinding finding) {
        return serverUrl + GateFinding.pagePath(finding.id());
    }
}
