package dev.merlon.console.repositories;

import dev.merlon.console.Display;
import dev.merlon.console.Link;
import dev.merlon.findings.vex.VexSummary;
import dev.merlon.imports.history.ImportReceipt;
import dev.merlon.pullrequests.PullRequestVerdict;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Puts an import's receipt into words. */
public record ReceiptView(ImportReceipt receipt) {
    public String url() {
        return RepositoryLinks.IMPORTS + "/" + receipt.id();
    }

    public String name() {
        return receipt.vex() != null
                ? "VEX document"
                : receipt.tools().isEmpty() ? receipt.format() : String.join(", ", receipt.tools());
    }

    /** The pull request or branch that was scanned, or empty text. */
    public String ref() {
        ImportReceipt.Request request = receipt.request();
        return StringUtils.isEmpty(request.pullRequest())
                ? Objects.toString(request.branch(), "")
                : "Pull request " + request.pullRequest();
    }

    /** For example, "3 new, 1 fixed". */
    public String changes() {
        VexSummary vex = receipt.vex();
        ImportReceipt.Counts counts = receipt.counts();
        String changes = Stream.of(
                        Map.entry("new", counts.created()),
                        Map.entry("reopened", counts.reopened() + (vex == null ? 0 : vex.reopened())),
                        Map.entry("fixed", counts.fixed()),
                        Map.entry("allowlisted", vex == null ? 0 : vex.allowlisted()))
                .filter(change -> change.getValue() > 0)
                .map(change -> Display.number(change.getValue()) + " " + change.getKey())
                .collect(Collectors.joining(", "));
        return changes.isEmpty() ? "No change" : changes;
    }

    /** The findings that the scan had, and that are still open. */
    public String findingsUrl() {
        String pullRequest = receipt.request().pullRequest();
        return Link.FINDINGS
                .with("scanId", receipt.id())
                .with("repositoryIds", receipt.repositoryId())
                .with("pullRequest", pullRequest)
                .with(
                        "branch",
                        StringUtils.isEmpty(pullRequest) ? receipt.request().branch() : null)
                .url();
    }

    public @Nullable String pullRequestUrl() {
        UUID repositoryId = receipt.repositoryId();
        String number = receipt.request().pullRequest();
        return repositoryId == null || number == null || number.isEmpty()
                ? null
                : PullRequestVerdict.pagePath(repositoryId, number);
    }
}
