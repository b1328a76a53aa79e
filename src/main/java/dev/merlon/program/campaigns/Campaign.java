package dev.merlon.program.campaigns;

import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.Ids;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A set of findings to resolve, chosen by criteria. It is stored as JSON, and text that was not given is empty.
 *
 * @param teamIds the teams that the criteria named when they were set, so that renaming a team changes nothing
 * @param scope the scope parameters of the request that created it, which narrow the criteria
 */
public record Campaign(
        UUID id,
        String title,
        String summary,
        String description,
        String generatedReasoning,
        String owner,
        boolean isActive,
        Instant startDate,
        @Nullable Instant endDate,
        CampaignCriteria criteria,
        List<UUID> teamIds,
        ScopeParameters scope,
        Instant createdAt,
        Instant updatedAt) {

    /** A campaign has the first of these statuses that applies. */
    public enum Status {
        INACTIVE,
        COMPLETED,
        OVERDUE,
        SCHEDULED,
        ACTIVE
    }

    /** Returns a new campaign with default values, to which {@link CampaignSettings} are then applied. */
    static Campaign blank(String title, @Nullable UUID investigationId, ScopeParameters scope, Instant now) {
        CampaignCriteria criteria = CampaignCriteria.of(investigationId);
        return new Campaign(
                Ids.newId(now), title, "", "", "", "", true, now, null, criteria, List.of(), scope, now, now);
    }

    boolean acceptsMembers(Instant now) {
        return isActive && !hasEnded(now);
    }

    Status status(long findings, long resolved, Instant now) {
        if (!isActive) {
            return Status.INACTIVE;
        }
        if (findings == resolved && (findings > 0 || hasEnded(now))) {
            return Status.COMPLETED;
        }
        if (hasEnded(now)) {
            return Status.OVERDUE;
        }
        return startDate.isAfter(now) ? Status.SCHEDULED : Status.ACTIVE;
    }

    boolean hasEnded(Instant now) {
        return endDate != null && endDate.isBefore(now);
    }
}
