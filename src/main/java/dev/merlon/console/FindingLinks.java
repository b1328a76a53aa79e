package dev.merlon.console;

import dev.merlon.findings.FindingStatus;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Addresses on the findings screen whose list has exactly the findings that another page has counted. */
public final class FindingLinks {
    /** More ids would make an address that proxies refuse. */
    public static final int MAX_IDS = 100;

    private FindingLinks() {}

    public static Link ofRepository(UUID repositoryId) {
        return Link.FINDINGS.with("repositoryIds", repositoryId);
    }

    public static Link inAnyStatus(Link findings) {
        return findings.withAll("status", List.of(FindingStatus.OPEN, FindingStatus.RESOLVED));
    }

    /** Returns the URL of these findings, resolved or not. It is null if there are none, or too many for a URL. */
    public static @Nullable String ofIds(Link findings, List<UUID> ids) {
        return ids.isEmpty() || ids.size() > MAX_IDS
                ? null
                : inAnyStatus(findings).withAll("findingId", ids).url();
    }

    /** Returns the page of one finding, as it is on a branch or pull request if one is given. */
    public static String page(UUID id, @Nullable String branch, @Nullable String pullRequest) {
        return Link.FINDINGS
                .slash(id)
                .with("branch", branch)
                .with("pullRequest", pullRequest)
                .url();
    }

    public static String page(UUID id) {
        return page(id, null, null);
    }
}
