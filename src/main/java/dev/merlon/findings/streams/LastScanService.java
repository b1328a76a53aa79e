package dev.merlon.findings.streams;

import dev.merlon.identity.AccessScope;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Says when each tool last scanned what, and which scans have stopped. */
@Service
@Transactional(readOnly = true)
public class LastScanService {
    /** The same as the default of the notice about stopped scans. */
    public static final int STALE_DAYS = 7;

    /** Which of the branches' scans to list. Those without a repository count as of a default branch. */
    public enum Selection {
        DEFAULT_BRANCH,
        STALE,
        OTHER_BRANCHES
    }

    private final LastScanRepository scans;
    private final Clock clock;

    LastScanService(LastScanRepository scans, Clock clock) {
        this.scans = scans;
        this.clock = clock;
    }

    /** Lists the oldest scan first. */
    public Page<LastScan> list(Selection selection, AccessScope access, PageRequest page) {
        return scans.page(selection, staleBefore(), access, page);
    }

    /** Returns the first of a pull request's scans. It checks no access. */
    public List<LastScan> findOfPullRequest(UUID repositoryId, String number, int limit) {
        return scans.findOfPullRequest(repositoryId, number, limit);
    }

    /** A repository whose default branch has no live scan has no entry. It checks no access. */
    public Map<UUID, ScanActivity> summarize(List<UUID> repositoryIds) {
        return scans.summarize(repositoryIds, staleBefore());
    }

    private Instant staleBefore() {
        return clock.instant().minus(Duration.ofDays(STALE_DAYS));
    }
}
