package dev.merlon.pullrequests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/**
 * Whether a pull request is blocked, and why. The state follows all of its findings, as the status on its host does.
 *
 * @param summary of the findings that the reader may see; null if all of its scans have expired
 * @param isBlockedByOthers whether findings that the reader may not see block it
 * @param hostError why the status or the comment on its host is missing or out of date
 */
public record PullRequestVerdict(
        State state,
        @Nullable CheckSummary summary,
        boolean isBlockedByOthers,
        @Nullable String hostError) {
    /** It is {@code WAITING} while the status on its host is pending, because a tool has not scanned the head. */
    public enum State {
        BLOCKED,
        WAITING,
        PASSED,
        EXPIRED;

        static State of(boolean passed, boolean isPending) {
            return !passed ? BLOCKED : isPending ? WAITING : PASSED;
        }
    }

    /** Returns the path of a pull request's page in the console. */
    public static String pagePath(UUID repositoryId, String number) {
        return "/app/repositories/" + repositoryId + "/pull-requests/" + UriUtils.encode(number, UTF_8);
    }
}
