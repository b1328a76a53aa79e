package dev.merlon.findings.decisions;

import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.history.FieldChange;
import dev.merlon.findings.history.HistoryNote;
import dev.merlon.findings.history.HistoryService;
import dev.merlon.findings.history.HistoryType;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.findings.state.FindingStateUpdater;
import dev.merlon.findings.state.FindingStateUpdater.Cause;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Reads allowlists, and ends them on the server's own behalf. Its callers hold the subjects' locks when they write. */
@Service
@Transactional
public class AllowlistService {
    /** An allowlist in force. The advisory is null if it is about the whole finding. */
    public record InForce(
            UUID findingId,
            @Nullable String advisory,
            AllowlistType type,
            String reason,
            Instant createdAt,
            @Nullable Instant expiresAt) {}

    static final String EXPIRED = "the allowlist expired";

    private final AllowlistRepository allowlists;
    private final DecisionRepository decisions;
    private final HistoryService history;
    private final FindingStateUpdater states;
    private final Clock clock;

    AllowlistService(
            AllowlistRepository allowlists,
            DecisionRepository decisions,
            HistoryService history,
            FindingStateUpdater states,
            Clock clock) {
        this.allowlists = allowlists;
        this.decisions = decisions;
        this.history = history;
        this.states = states;
        this.clock = clock;
    }

    /** Returns the findings' allowlists, in order of finding and then oldest first. */
    public List<InForce> findInForce(Collection<UUID> findingIds) {
        return allowlists.findInForce(findingIds);
    }

    /** Records that a review has accepted the allowlists that the findings have now. */
    public void markReviewed(Collection<UUID> findingIds) {
        allowlists.markReviewed(findingIds);
    }

    /** Removes the findings' allowlists, except those that an earlier review accepted. */
    public void removeUnreviewed(Collection<UUID> findingIds, String reason) {
        finishRemoval(allowlists.removeUnreviewed(findingIds), reason);
    }

    /**
     * Removes the "rotated" allowlist from secrets that a later scan has verified. Returns those findings, which the
     * import then refreshes together with its other changes.
     */
    public FindingIdSet reopenStillValidSecrets(FindingIdSet verified, Instant scannedAt) {
        FindingIdSet reopened = new FindingIdSet();
        verified.forEachBatch(ids -> reopened.addAll(recordRemoval(
                allowlists.removeRotated(List.of(ids), scannedAt), "a scan verified that the secret still works")));
        return reopened;
    }

    /** Returns the edits that each finding's allowlist covers. A finding without an allowlist has no entry. */
    public Map<UUID, Set<Long>> findKnownEdits(Collection<UUID> findingIds) {
        return allowlists.findKnownEdits(findingIds);
    }

    /** Removes the allowlists of findings whose code was edited. The import then refreshes the returned findings. */
    public FindingIdSet reopenEditedCode(FindingIdSet edited) {
        FindingIdSet reopened = new FindingIdSet();
        edited.forEachBatch(ids ->
                reopened.addAll(recordRemoval(allowlists.removeAll(List.of(ids)), "the flagged code was edited")));
        return reopened;
    }

    void removeExpired(List<UUID> findingIds, Instant now) {
        finishRemoval(allowlists.removeExpired(findingIds, now), EXPIRED);
    }

    private void finishRemoval(List<FieldChange> removed, String reason) {
        states.refresh(recordRemoval(removed, reason), Cause.LIFTED_ALLOWLIST, reason, null);
    }

    private List<UUID> recordRemoval(List<FieldChange> removed, String reason) {
        List<UUID> ids = FieldChange.findingIds(removed);
        history.record(new HistoryNote(HistoryType.UNALLOWLIST, reason), removed, null);
        decisions.markDecided(ids, clock.instant());
        return ids;
    }
}
