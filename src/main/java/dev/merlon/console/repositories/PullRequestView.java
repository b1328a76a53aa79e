package dev.merlon.console.repositories;

import static java.util.Objects.requireNonNull;

import dev.merlon.catalog.Repository;
import dev.merlon.console.FindingLinks;
import dev.merlon.console.Link;
import dev.merlon.domain.Kind;
import dev.merlon.findings.Finding;
import dev.merlon.findings.FindingSummary;
import dev.merlon.findings.gate.GateFinding;
import dev.merlon.pullrequests.CheckSummary;
import dev.merlon.pullrequests.PullRequestVerdict;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A pull request's verdict, with advice on each finding that blocks it.
 *
 * @param blocking the blocking findings that are listed, by id
 */
public record PullRequestView(
        Repository repository, String number, PullRequestVerdict verdict, Map<UUID, Finding> blocking) {
    private static final int MAX_UPGRADES = 5;
    private static final int MAX_MESSAGE_LENGTH = 600;

    /** Returns the URL of exactly the section's findings, or null if only some of them are known. */
    public static @Nullable String urlOf(CheckSummary.Section section, @Nullable String pullRequest) {
        return section.count() > section.worst().size()
                ? null
                : FindingLinks.ofIds(
                        Link.FINDINGS.with("pullRequest", pullRequest),
                        section.worst().stream().map(GateFinding::id).toList());
    }

    public static String locationOf(GateFinding finding) {
        return finding.path() + (finding.line() == 0 ? "" : ":" + finding.line());
    }

    public String addedFindingsUrl() {
        return FindingLinks.ofRepository(repository.id())
                .with("pullRequest", number)
                .url();
    }

    public String allowlistUrl(GateFinding finding) {
        return Link.to("/app/findings/actions/new")
                .with("action", "allowlist")
                .with("findingId", finding.id())
                .with("pullRequest", number)
                .url();
    }

    /** What the scanner says is wrong, unless the title has already said it. */
    public String messageOf(GateFinding listed) {
        Finding finding = blocking.get(listed.id());
        String message = finding == null || listed.kind().hasPackages()
                ? ""
                : finding.summary().message();
        return message.strip().equals(listed.title()) ? "" : StringUtils.abbreviate(message, MAX_MESSAGE_LENGTH);
    }

    public String ruleUrlOf(GateFinding listed) {
        Finding finding = blocking.get(listed.id());
        return finding == null ? "" : finding.summary().ruleUrl();
    }

    public String adviceOn(GateFinding listed) {
        if (listed.kind().has(Kind.Trait.LEAKED)
                || requireNonNull(verdict.summary()).secrets().contains(listed.id())) {
            return "Deleting it does not help, since it stays in the history. Revoke or rotate it, and then allowlist the finding.";
        }
        return listed.advisories().isEmpty()
                ? "Change the flagged code, and push. The next scan clears it."
                : upgradesFor(listed);
    }

    private String upgradesFor(GateFinding listed) {
        Finding finding = blocking.get(listed.id());
        FindingSummary.Dependency dependency = finding == null
                ? FindingSummary.Dependency.NONE
                : finding.summary().dependency();
        List<GateFinding.Advisory> fixable = listed.advisories().stream()
                .filter(advisory -> !advisory.fixedVersion().isEmpty())
                .toList();
        if (fixable.isEmpty()) {
            return "No version is known to fix it. Replace the package, or allowlist the finding if it does not affect you.";
        }
        List<String> upgrades = dependency.suggestedVersion().isEmpty()
                ? fixable.stream()
                        .map(advisory -> advisory.packageName() + " to " + advisory.fixedVersion())
                        .distinct()
                        .toList()
                : List.of(dependency.name() + " to " + dependency.suggestedVersion());
        return upgrades.stream().limit(MAX_UPGRADES).collect(Collectors.joining(", ", "Upgrade ", ""))
                + (upgrades.size() > MAX_UPGRADES ? ", and others that the finding lists." : ".")
                + (fixable.size() < listed.advisories().size() ? " Some of its advisories have no fix yet." : "");
    }
}
