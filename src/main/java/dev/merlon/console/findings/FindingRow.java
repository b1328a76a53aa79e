package dev.merlon.console.findings;

import dev.merlon.console.Link;
import dev.merlon.domain.Kind;
import dev.merlon.findings.Finding;
import dev.merlon.findings.FindingSummary;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;

/** A finding in a list, or at the top of its own page. */
public record FindingRow(Finding finding, FindingSummary summary) {
    public static FindingRow of(Finding finding) {
        return new FindingRow(finding, finding.summary());
    }

    /** The finding's page, which shows it on the same branch or pull request as this row. */
    public Link link() {
        Link page = Link.FINDINGS.slash(finding.id());
        Finding.FindingReport report = finding.report();
        return !report.pullRequest().isEmpty()
                ? page.with("pullRequest", report.pullRequest())
                : page.with("branch", report.isDefaultBranch() ? "" : report.branch());
    }

    /** A route below the finding's page, such as {@code fix}. */
    public String url(String route) {
        return link().slash(route).url();
    }

    /** Opens the form of an action on this finding. */
    public Link action(String action) {
        return link().at(ActionPageController.NEW).with("action", action).with("findingId", finding.id());
    }

    /** Where the finding is: its file and line, its URL or its cloud resource. */
    public String place() {
        int line = finding.report().location().startLine();
        String path = finding.report().location().path();
        return Stream.of(
                        path.isEmpty() || line == 0 ? path : path + ":" + line,
                        summary.url(),
                        summary.host(),
                        summary.resource())
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** The pull request or the branch, unless it is the default branch. */
    public String ref() {
        return link().values("pullRequest").isEmpty()
                ? link().value("branch")
                : "Pull request " + link().value("pullRequest");
    }

    public String assignee() {
        return finding.assigneeUser() != null
                ? finding.assigneeUser().name()
                : Objects.toString(finding.assignee(), "");
    }

    public boolean isOpen() {
        return finding.state().resolvedAt() == null;
    }

    public boolean isOverdue(Instant now) {
        return isOpen() && finding.dueAt() != null && finding.dueAt().isBefore(now);
    }

    public String icon() {
        Kind kind = finding.kind();
        return switch (kind) {
            case CODE -> "code";
            case DEPENDENCY -> "package";
            case CONTAINER -> "layers";
            case CREDENTIAL, SENSITIVE_DATA -> "key";
            case SUPPLY_CHAIN -> "link";
            case CLOUD -> "cloud";
            case PENTEST, BUG_HUNT -> "globe";
        };
    }
}
