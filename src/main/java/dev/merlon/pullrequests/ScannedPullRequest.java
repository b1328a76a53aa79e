package dev.merlon.pullrequests;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * A pull request in a list.
 *
 * @param branch its source; empty if no import named it
 * @param problems a sentence for each scan that blocks it by itself
 * @param blocking of the findings that block it, those that the reader may see
 */
public record ScannedPullRequest(
        UUID repositoryId,
        String repositoryName,
        String number,
        String branch,
        Instant scannedAt,
        PullRequestVerdict.State state,
        List<String> problems,
        CheckSummary.Section blocking) {
    public String pagePath() {
        return PullRequestVerdict.pagePath(repositoryId, number);
    }
}
